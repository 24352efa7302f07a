// docs/helm.md against the schemas. `npm run test:helm` holds it to Helm's own output, which needs Linkerd's charts.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ALLOWED } from '../helm/allowed.js';
import { differencesBetween } from '../helm/compare.js';
import { ADDITIONS, codeIn, DIFFERENCES, FOLLOWERS, NEEDED, NULL_ONLY, NULLS, names, REFUSED } from '../helm/manual.js';
import { manifestsOf } from '../support/install.js';
import { PLACES } from '../support/random-values.js';

/** These follow in Helm's charts too. */
const FOLLOW_IN_HELM = /^identityTrustDomain$|^viz\.\w+\.(image\.\w+|log\w+|[UG]ID)$/;

const isNamedIn = (rows, path) => rows.some(([keys]) => names(keys, path));

test('each value that follows another here and not in Helm is listed, with its source', () => {
  const heirs = PLACES.filter(({ schema }) => schema['x-inherits']).map(({ path, schema }) => ({
    path: path.join('.'),
    source: schema['x-inherits'].replace(/^\./, `${path[0]}.`),
  }));
  const isListed = ({ path, source }) =>
    FOLLOWERS.some(([keys, from]) => names(keys, path) && codeIn(from)[0] === source);
  const unlisted = heirs.filter((heir) => !isListed(heir) && !FOLLOW_IN_HELM.test(heir.path));
  assert.ok(heirs.length > 50);
  assert.equal(
    unlisted.filter(({ path }) => !isNamedIn(ADDITIONS, path)),
    [],
  );
});

test('each key in its tables is a value', () => {
  const undrawn = /linkerdVersion$|^(jaeger|patches|extraObjects)$|\.\*\.name$/;
  const keys = [FOLLOWERS, NULLS, NEEDED, NULL_ONLY, REFUSED, ADDITIONS].flat().flatMap(([cell]) => codeIn(cell));
  assert.equal(
    keys.filter((key) => !undrawn.test(key) && !PLACES.some(({ path }) => names(`\`${key}\``, path.join('.')))),
    [],
  );
});

test('each difference that the comparison allows has its row', () => {
  const rows = [...DIFFERENCES, ...FOLLOWERS].map(([subject]) => subject);
  assert.equal(
    ALLOWED.map(({ subject }) => subject).filter((subject) => !rows.some((row) => row.startsWith(subject))),
    [],
  );
});

test('the comparison sees a changed field, inside linkerd-config too, and a missing or doubled object', () => {
  const objects = manifestsOf({}, { stages: ['components'] });
  const placesOf = (others) => differencesBetween(objects, others).map(({ object, path }) => `${object} ${path}`);
  assert.equal(placesOf(objects.toReversed()), []);
  assert.equal(placesOf(manifestsOf({ prometheusUrl: 'http://other' }, { stages: ['components'] })).sort(), [
    'ConfigMap/linkerd-config /data/values/prometheusUrl',
    'CronJob/linkerd-heartbeat /spec/jobTemplate/spec/template/spec/containers/heartbeat/args/4',
  ]);
  assert.is(placesOf(objects.slice(1)).length, 1);
  assert.is(placesOf([...objects, objects[0]]).length, 1);
});

test.run();
