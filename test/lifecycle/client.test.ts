import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { check, restCluster } from '../../src/cluster/check/index.js';
import { apply, diff, uninstall, writableCluster } from '../../src/cluster/index.js';
import { listAll } from '../../src/cluster/survey.js';
import { readYaml } from '../../src/base/yaml/read.js';
import { memoryCluster } from '../check/memory-cluster.js';
import { CREDENTIALS } from '../support/credentials.js';

const errorOf = (run) =>
  run.then(
    () => assert.unreachable(),
    (error) => `${error.name}: ${error.message}`,
  );
const writable = (write) => ({ ...memoryCluster(), types: async () => [], write });

test('wrong arguments are refused before the cluster is asked anything', async () => {
  const cluster = writable(() => assert.unreachable());
  assert.match(await errorOf(diff(restCluster(assert.unreachable), CREDENTIALS)), /^InputError.*WritableCluster/);
  assert.match(
    await errorOf(apply(cluster, CREDENTIALS, { prune: true })),
    /^InputError: options.prune is not a known/,
  );
  assert.match(await errorOf(apply(cluster, {})), /^InputError.*identityTrustAnchorsPEM/s);
  assert.match(await errorOf(uninstall(cluster, { only: [] })), /^InputError: options.only must be/);
  assert.equal(cluster.calls, []);
});

test("a client's own failure is a ClusterError, and ends the run at that step", async () => {
  const written = [];
  const cluster = writable(async ({ object }, { dryRun }) => {
    if (dryRun || object.metadata.name.startsWith('linkerd-render')) return undefined;
    written.push(object.kind);
    throw new TypeError('line is down');
  });
  assert.match(
    await errorOf(apply(cluster, CREDENTIALS)),
    /^ClusterError: crds: a write failed.\nline is down\n.*again/,
  );
  assert.equal(new Set(written), new Set(['CustomResourceDefinition']));
});

test('a refusal that quotes a Secret is shown without its content', async () => {
  const extraObjects = [
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'mine' }, stringData: { password: 'hunter2' } },
  ];
  const cluster = writable(async ({ object }) =>
    object.metadata.name === 'mine' ? { code: 400, message: `hunter2 (${object.data.password}) is weak` } : undefined,
  );
  assert.match(
    await errorOf(apply(cluster, [CREDENTIALS, { extraObjects }])),
    'Secret linkerd/mine cannot be applied: (hidden) ((hidden)) is weak',
  );
});

test('an applied object reads the same as YAML, which is how the API server takes it', async () => {
  const object = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'a/b', namespace: 'c' },
    data: { a: '\u0085\u2028\x7f😀' },
  };
  const requests = [];
  const cluster = writableCluster(async (request) => {
    requests.push(request);
    return { status: 200, body: { resources: [{ name: 'configmaps', kind: 'ConfigMap', namespaced: true }] } };
  });
  await cluster.write({ verb: 'apply', object }, { dryRun: true });
  assert.is(
    requests[1].path,
    '/api/v1/namespaces/c/configmaps/a%2Fb?fieldManager=linkerd-render&dryRun=All&force=true',
  );
  assert.equal(readYaml(requests[1].body), [object]);
});

test('check waits in the library, and says for what', async () => {
  const awaited = [];
  const version = () => (awaited.length < 2 ? Promise.reject(new Error('line is down')) : 'v1.34.3');
  const report = await check(memoryCluster([], { version }), [], {
    stages: ['activation'],
    wait: 60_000,
    onWait: (what) => awaited.push(what),
  });
  assert.equal([report.status, awaited], ['passed', ['line is down', 'line is down']]);
});

const VERSION = { status: 200, body: { gitVersion: 'v1.34.3' } };
const SECRETS = { status: 200, body: { resources: [{ name: 'secrets', kind: 'Secret' }] } };
const busy = (status, retryAfter = 0) => ({ status, body: undefined, retryAfter });
const secret = (name) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: 'a' } });

/** Gives these answers in turn, the last for ever, and throws those that are errors. */
function answering(...answers) {
  const times = [];
  const cluster = writableCluster(async ({ path }) => {
    if (path === '/api/v1') return SECRETS;
    const answer = answers[times.push(performance.now()) - 1] ?? answers.at(-1);
    if (answer instanceof Error) throw answer;
    return answer;
  });
  return { cluster, times, write: () => cluster.write({ verb: 'apply', object: secret('a') }, { dryRun: false }) };
}

test('a throttled read or write is sent again, and no sooner than the server asks', async () => {
  const { cluster, times, write } = answering(busy(429, 0.3), VERSION, busy(429), busy(429), VERSION);
  assert.equal([await cluster.version(), await write(), times.length], ['v1.34.3', undefined, 5]);
  assert.ok(times[1] - times[0] >= 295);
});

test('a server that stays too busy, or asks for an hour, ends the run with the reason', async () => {
  assert.match(await errorOf(answering(busy(429)).cluster.version()), 'too many requests');
  assert.match(await errorOf(answering(busy(429)).cluster.tryPod(secret('a'))), 'too many requests');
  assert.is((await answering(busy(429, 3600)).write()).code, 429);
});

test('a read outlasts a passing error, and a write that may have been made is not repeated', async () => {
  const reading = answering(busy(503), new Error('reset'), busy(500), VERSION);
  assert.is(await reading.cluster.version(), 'v1.34.3');
  const writing = answering(busy(504), new Error('reset'), VERSION);
  assert.equal([(await writing.write()).code, await errorOf(writing.write())], [504, 'Error: reset']);
});

test('a cluster that has never answered is not asked again', async () => {
  assert.is(await errorOf(answering(new Error('refused'), VERSION).cluster.version()), 'Error: refused');
});

test('fewer requests go at once to a server that takes only a few', async () => {
  let [active, refused] = [0, 0];
  const cluster = writableCluster(async ({ path }) => {
    if (path === '/api/v1') return SECRETS;
    const isAdmitted = active < 3;
    if (isAdmitted) active++;
    await new Promise((resolve) => setTimeout(resolve, 1));
    if (!isAdmitted) return (refused++, busy(429));
    return (active--, { status: 200, body: path.split('/').at(-1) });
  });
  const names = Array.from({ length: 300 }, (_, index) => String(index));
  assert.equal(await cluster.get(names.map(secret)), names);
  assert.ok(refused < 64, `${refused} were refused`);
});

test('a list whose continue token has expired starts again, and holds no item twice', async () => {
  const page = (numbers, next) => ({
    status: 200,
    body: { items: numbers.map((n) => ({ n })), metadata: { continue: next } },
  });
  const gone = { status: 410, body: { message: 'The provided continue parameter is too old' } };
  const list = (...answers) => listAll(answering(...answers).cluster, 'Pod', ({ n }) => [n]);
  assert.equal(await list(page([1, 2], 'a'), gone, page([2, 3], 'b'), page([4])), [2, 3, 4]);
  assert.match(await errorOf(list(...[1, 2, 3].flatMap((n) => [page([n], 'a'), gone]))), 'too old');
});

test.run();
