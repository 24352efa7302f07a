import type { Stage, Values } from 'linkerd-render';
import { check } from 'linkerd-render/check';
import { kubectlCluster } from 'linkerd-render/node';
import { median, warmCall } from './measure.js';
import { rowOf } from './table.js';

type Run = Promise<{ status: number; stdout: string }>;

/** The part of the API-server suite's harness that is used here. Like all tests, it has no types of its own. */
interface Harness {
  applyCrds(cluster: unknown, name: string): Promise<void>;
  prepare(): Promise<{
    cluster: { kubeconfig: string; kubectl(args: string[], input: string): Run };
    layers: Values[];
    stages: Stage[];
    apply(stage: Stage): Promise<unknown>;
    start(stage: Stage): Promise<unknown>;
    command(): Run;
    stop(): Promise<unknown>;
  }>;
}

async function timed(run: () => Run): Promise<number> {
  const start = performance.now();
  const { status, stdout } = await run();
  if (status !== 0) throw new Error(`The run failed:\n${stdout}`);
  return performance.now() - start;
}

/** `check` of a whole install on an API server on loopback, beside one `kubectl get` of the same objects. */
export async function* jobs(): AsyncIterable<string> {
  const harness = (await import(new URL('../test/cluster/support/install.ts', import.meta.url).href)) as Harness;
  const install = await harness.prepare();
  const { cluster, layers, stages } = install;
  try {
    await harness.applyCrds(cluster, 'gateway-api');
    for (const stage of stages) await install.apply(stage).then(() => install.start(stage));
    const getAll = (): Run => cluster.kubectl(['get', '-f-', '-ojson'], stages.map(({ yaml }) => yaml).join(''));
    const pairs: [number, number][] = [];
    while (pairs.length < 5) pairs.push([await timed(() => install.command()), await timed(getAll)]);
    yield rowOf(
      {
        name: '`check`, on a local API server',
        baseline: { name: '`kubectl get` of the same objects', runs: [], reads: 'times' },
      },
      {
        process: median(pairs.map(([own]) => own)),
        call: await warmCall(() => check(kubectlCluster({ kubeconfig: cluster.kubeconfig }), layers), 2),
        other: median(pairs.map(([, other]) => other)),
        ratio: median(pairs.map(([own, other]) => other / own)),
      },
    );
  } finally {
    await install.stop();
  }
}
