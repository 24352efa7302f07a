// The record that `apply` keeps of each run, in a Secret of the control plane's namespace.
import { gunzipSync, gzipSync } from 'node:zlib';
import { LIMITS } from '../base/limits.js';
import { refusal, safeLine } from '../base/problems.js';
import { type Tree, valueAt } from '../base/tree.js';
import { compare } from '../kubernetes/compare.js';
import { referenceOf } from '../kubernetes/kinds.js';
import { dataOf, type Manifest, nameOf } from '../kubernetes/manifest.js';
import type { Extension } from '../render/engine/chart.js';
import { mergeLayers, mergeTrees } from '../render/values/layers/merge.js';
import { secretPlaces } from '../render/values/schema/resolve.js';
import {
  certificatePaths,
  type CredentialPlace,
  credentialPlacesOf,
  onlyPaths,
  withoutCredentials,
} from './credential-places.js';
import { shown } from './drift.js';
import { formatFields } from './format.js';
import type { Expected } from './install.js';
import type { FieldChange } from './plan.js';
import { hiding, textsIn } from './secrets.js';

/** The label of each record's Secret. Its value is the run's number. */
export const RUN_LABEL = 'linkerd-render/run';
export const RUNS_KEPT = 10;
/** Raise it for any change that an earlier release would misread, and keep reading the earlier ones. */
const FORMAT = 1;

/** One run, as `history` lists it. It holds nothing secret. */
export interface Run {
  readonly number: number;
  /** Such as `apply`, `rollback` or `credentials rotate`. */
  readonly command: string;
  /** The name under which the API server knew the user. */
  readonly user: string;
  readonly startedAt: string;
  /** A run is `unfinished` while it is under way, and for good if it was killed. */
  readonly outcome: 'succeeded' | 'failed' | 'unfinished';
  readonly linkerdVersion: string;
  /** Unset if it applied every stage. */
  readonly stages?: readonly string[];
  /** For a rollback: the run whose values it applied. */
  readonly rollbackTo?: number;
  /** The values that differ from those of the run before. */
  readonly changes: readonly FieldChange[];
}

/** What was applied, with the credentials left in the objects that hold them. */
export interface Applied {
  readonly values: Tree;
  readonly credentials: readonly CredentialPlace[];
  /** The certificates without their keys, only to show when they change. */
  readonly certificates: Tree;
  /** The third parties' extensions that the values speak of, and the paths that their schemas call secret. */
  readonly extensions: readonly string[];
  readonly secretPaths: readonly (readonly string[])[];
  readonly secrets?: 'include' | 'omit';
}

export interface RunRecord {
  readonly run: Run;
  readonly applied: Applied;
}

export function appliedOf(
  layers: unknown,
  install: Expected,
  { extensions = [], secrets }: { readonly extensions?: readonly Extension[]; readonly secrets?: Applied['secrets'] },
): Applied {
  const merged = mergeLayers([layers].flat());
  const certificates = certificatePaths(extensions).filter((path) => path.at(-1) !== 'keyPEM');
  const mentioned = extensions.filter(({ name }) => merged[name] !== undefined);
  return {
    // The default release moves with this package.
    values: { ...withoutCredentials(merged, extensions), linkerdVersion: install.values.linkerdVersion },
    credentials: credentialPlacesOf(install),
    certificates: onlyPaths(merged, certificates),
    extensions: mentioned.map(({ name }) => name),
    secretPaths: mentioned.flatMap(({ name, values }) =>
      secretPlaces(values().schema).map(({ path }) => [name, ...path]),
    ),
    secrets,
  };
}

/** In a path, `*` stands for each key or item. */
function textsAt(value: unknown, [step, ...rest]: readonly string[]): string[] {
  if (step === undefined) return textsIn(value);
  return (step === '*' ? Object.values(value ?? {}) : [valueAt(value, [step])]).flatMap((one) => textsAt(one, rest));
}

/** The comparer reads on into the YAML of a ConfigMap, where nothing has a default. */
const asConfigMap = (values: Tree): Manifest => ({
  ...referenceOf('ConfigMap', 'values'),
  data: { values: JSON.stringify(values) },
});

/** The values that differ, as people may see them. */
export function changesBetween(before: Applied | undefined, after: Applied): FieldChange[] {
  const both = [before, after].map((one) => mergeTrees([one?.values ?? {}, one?.certificates ?? {}]));
  const [old, next] = both.map(asConfigMap) as [Manifest, Manifest];
  const secrets = [...(before?.secretPaths ?? []), ...after.secretPaths].flatMap((path) =>
    both.flatMap((values) => textsAt(values, path)),
  );
  const differences = compare(next, old).filter(({ isCosmetic }) => !isCosmetic);
  return shown(differences, old, next).map(({ path, live, rendered }) => ({
    path: path.slice('data.values.'.length),
    before: hiding(live, secrets),
    after: hiding(rendered, secrets),
  }));
}

export function secretFor(record: RunRecord, namespace: string): Manifest {
  const { number } = record.run;
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: `linkerd-render-run-${number}`, namespace, labels: { [RUN_LABEL]: String(number) } },
    type: RUN_LABEL,
    data: { 'run.json.gz': gzipSync(JSON.stringify({ format: FORMAT, ...record })).toString('base64') },
  };
}

export const numberOf = ({ metadata }: Manifest): number => Number(metadata.labels?.[RUN_LABEL]);

function contentOf(secret: Manifest): Partial<RunRecord & { format: number }> | undefined {
  try {
    const packed = Buffer.from(dataOf(secret, 'run.json.gz'), 'base64');
    return JSON.parse(gunzipSync(packed, { maxOutputLength: LIMITS.pipeBytes }).toString()) as RunRecord;
  } catch {
    return undefined;
  }
}

export function recordIn(secret: Manifest): RunRecord {
  const { format = 0, run, applied } = contentOf(secret) ?? {};
  if (format === FORMAT && run && applied) return { run, applied };
  const problem = format > FORMAT ? 'was written by a later linkerd-render. Use that version' : 'is damaged. Delete it';
  throw refusal(`The record in ${nameOf(secret)} ${problem}.`, { code: 'cluster' });
}

const CHANGES_SHOWN = 8;

function runLines({
  number,
  command,
  user,
  startedAt,
  outcome,
  linkerdVersion,
  stages,
  rollbackTo,
  changes,
}: Run): string[] {
  const what = [command, ...(rollbackTo ? [rollbackTo] : []), ...(stages ?? [])].join(' ');
  const more = changes.length - CHANGES_SHOWN;
  return [
    safeLine(`Run ${number}: ${what}, ${linkerdVersion}, by ${user} at ${startedAt}, ${outcome}`),
    ...formatFields(changes.slice(0, CHANGES_SHOWN)),
    ...(more > 0 ? [`  and ${more} more, which -o json lists`] : []),
  ];
}

/** The runs as the command line prints them. */
export const formatHistory = (runs: readonly Run[]): string =>
  runs.length > 0 ? runs.map((run) => `${runLines(run).join('\n')}\n`).join('\n') : 'No run of apply is on record.\n';
