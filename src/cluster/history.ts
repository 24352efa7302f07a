// Reads the records of `apply`'s last runs.
import { checkOptions } from '../base/options.js';
import { attempt, refusal } from '../base/problems.js';
import type { Tree } from '../base/tree.js';
import { credentialsAt } from '../changes/credential-places.js';
import { type Applied, numberOf, recordIn, type Run, RUN_LABEL, type RunRecord } from '../changes/history.js';
import type { Manifest } from '../kubernetes/manifest.js';
import { type Cluster, markingFailures } from './cluster.js';
import { controlPlaneNamespace, LOCATE_FORMS, type LocateOptions } from './mesh.js';
import { listAll, readable, type Survey, surveyOf } from './survey.js';

/** The records' Secrets, the oldest first. */
export async function listRecords(cluster: Cluster, namespace: string): Promise<Manifest[] | 'forbidden'> {
  const ifRecord = (item: Manifest): Manifest[] => (item.type === RUN_LABEL && numberOf(item) > 0 ? [item] : []);
  const secrets = await listAll(cluster, 'Secret', ifRecord, { namespace, labelSelector: RUN_LABEL });
  return secrets === 'forbidden' ? secrets : secrets.sort((one, other) => numberOf(one) - numberOf(other));
}

export async function readRecords(cluster: Cluster, namespace: string): Promise<RunRecord[]> {
  const secrets = await listRecords(cluster, namespace);
  if (secrets !== 'forbidden') return secrets.map(recordIn);
  throw refusal(`The runs are recorded in Secrets of the namespace ${namespace}, which you may not list.`, {
    code: 'cluster',
  });
}

/** Those of the records that can be read. */
export const readableIn = (secrets: Manifest[] | 'forbidden'): RunRecord[] =>
  readable(secrets).flatMap((secret) => attempt([], () => [recordIn(secret)]));

/** The credentials that the cluster holds now, as a layer for the values of a run. */
export const currentCredentials = async (survey: Survey, { credentials }: Applied): Promise<Tree> =>
  credentialsAt(credentials, await Promise.all(credentials.map(({ object }) => survey.get(object))));

/** The last ten runs of `apply`, the oldest first. */
export async function history(given: Cluster, options: LocateOptions = {}): Promise<Run[]> {
  checkOptions(options, LOCATE_FORMS);
  const cluster = markingFailures(given);
  await cluster.version();
  const records = await readRecords(cluster, await controlPlaneNamespace(surveyOf(cluster), options.linkerdNamespace));
  return records.map(({ run }) => run);
}
