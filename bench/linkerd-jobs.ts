import { join } from 'node:path';
import type { Stage, Values } from 'linkerd-render';
import { generate } from 'linkerd-render/credentials';
import { against, type Bench, type Job } from './job.js';
import { ours } from './measure.js';
import { deployments } from './workloads.js';

/** The part of the API-server suite's harness that is used here. Like all tests, it has no types of its own. */
interface Install {
  cluster: { kubeconfig: string };
  layers: Values[];
  stages: Stage[];
  apply(stage: Stage): Promise<unknown>;
  start(stage: Stage): Promise<unknown>;
  stop(): Promise<unknown>;
}

const TARGET = '2x';
const SIZES = [
  { name: 'one Deployment', count: 1, rounds: 21 },
  { name: '5,000 Deployments', count: 5000, rounds: 3 },
];

/** Against Linkerd's own CLI, if the user has named its folder. */
export async function* jobs({ linkerd, save }: Bench): AsyncIterable<Job> {
  if (linkerd === undefined) return;
  const job = (name: string, line: string, theirs: string, rest: string, rounds: number): Job => ({
    name,
    process: () => ours(line),
    baseline: against(`\`linkerd ${theirs}\``, { argv: [join(linkerd, 'linkerd'), ...`${theirs} ${rest}`.split(' ')] }),
    rounds,
    target: TARGET,
  });

  const values = `-f ${save('own-credentials.yaml', generate().values)}`;
  yield job(
    'the control plane',
    `render config components activation ${values}`,
    'install --ignore-cluster',
    values,
    31,
  );

  const inputs = SIZES.map((size) => ({ ...size, file: save(`${size.count}.yaml`, deployments(size.count, 2)) }));
  for (const { name, file, rounds } of inputs) {
    yield job(`annotate ${name}`, `inject ${file}`, 'inject --ignore-cluster', file, rounds);
  }

  // Its manual mode takes the trust anchors from nowhere but a cluster.
  const { prepare } = (await import(new URL('../test/cluster/support/install.ts', import.meta.url).href)) as {
    prepare: () => Promise<Install>;
  };
  const install = await prepare();
  try {
    for (const stage of install.stages) await install.apply(stage).then(() => install.start(stage));
    const installed = install.layers.map((layer, index) => `-f ${save(`layer-${index}.yaml`, layer)}`).join(' ');
    for (const { name, file, rounds } of inputs) {
      const rest = `--kubeconfig ${install.cluster.kubeconfig} ${file}`;
      yield job(`manual, ${name}`, `inject --manual ${installed} ${file}`, 'inject --manual', rest, rounds);
    }
  } finally {
    await install.stop();
  }
}
