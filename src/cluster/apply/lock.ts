// Lets one run at a time change a cluster. It holds a Lease in each of the install's namespaces in which its user may write,
// so that a cluster admin's run and a namespace admin's exclude each other.
import type { Lease, LeaseSpec } from 'kubernetes-types/coordination/v1.js';
import { parseTime, timeText } from '../../base/pki/certificate.js';
import { type Problem, refusal } from '../../base/problems.js';
import { valueAt } from '../../base/tree.js';
import { STAGE_LABEL } from '../../changes/ownership.js';
import { applying, caution, deleting, type Write } from '../../changes/plan.js';
import { referenceOf } from '../../kubernetes/kinds.js';
import { type Manifest, nameOf } from '../../kubernetes/manifest.js';
import type { WaitOptions } from '../check/run.js';
import { ClusterError, type WritableCluster } from '../cluster.js';
import { listAll, readable } from '../survey.js';
import { clock, waitFor } from '../wait.js';

/** A Lease that has not been renewed for this long is free. */
const DURATION = 20_000;
const RENEW_EVERY = 4000;
/** Clocks differ, so a Lease is watched for its whole duration, unless it is older than any clock could be wrong by. */
const SURELY_EXPIRED = 900_000;
const COMMAND = 'linkerd-render/command';
/** It is there before an install and after it. */
const SHARED_NAMESPACE = 'kube-system';
const UNLOCKED =
  'You may not write a Lease in any namespace of the install, so nothing kept another run from changing it too.';

type LiveLease = Manifest & Pick<Lease, 'spec'>;

/** A cluster that this run alone may change. A write to it fails once another run has taken over. */
export interface Locked extends WritableCluster {
  readonly user: string;
  /** Set if no Lease could be taken. */
  readonly warning?: Problem;
}

export interface LockOptions extends Pick<WaitOptions, 'onWait'> {
  /** What this run does, for another to be told. */
  readonly command: string;
  /** The install's, as far as they are known. */
  readonly namespaces: readonly string[];
}

const locked = new WeakSet<WritableCluster>();

export const isLocked = (cluster: WritableCluster): cluster is Locked => locked.has(cluster);

const leaseIn = (namespace: string): Manifest => ({ ...referenceOf('Lease', 'linkerd-render', namespace) });

const microTime = (time: number): string =>
  timeText(time).replace(/(\.\d+)?Z$/, (_, fraction: string = '.') => `${fraction.padEnd(7, '0')}Z`);

/** Tells one run from another of the same user. */
const runOf = (spec: LeaseSpec = {}): string => `${spec.holderIdentity} ${spec.acquireTime}`;

function holderText({ metadata, spec }: LiveLease): string {
  const command = metadata.annotations?.[COMMAND] ?? 'a command';
  return `${spec?.holderIdentity} has been running ${command} since ${spec?.acquireTime?.replace(/\.\d+/, '')}`;
}

/** It fails with a conflict if anyone has written the Lease since it was read. */
const renewing = (lease: LiveLease, spec: LeaseSpec, command: string): Write => ({
  verb: 'patch',
  object: lease,
  patch: {
    metadata: { resourceVersion: lease.metadata.resourceVersion, annotations: { [COMMAND]: command } },
    spec: { ...spec, renewTime: microTime(clock()), leaseDurationSeconds: DURATION / 1000 },
  },
});

class Leases {
  readonly held: string[] = [];
  private readonly deadRuns = new Set<string>();
  private attemptsLeft = 20;
  private renewedAt = clock();
  private renewal?: Promise<void>;
  private successor?: LiveLease;

  constructor(
    private readonly cluster: WritableCluster,
    private readonly spec: LeaseSpec,
    private readonly options: LockOptions,
  ) {}

  private async read(namespace: string): Promise<LiveLease | undefined> {
    const [lease] = await this.cluster.get([leaseIn(namespace)]);
    return typeof lease === 'object' ? lease : undefined;
  }

  /** Waits until a Lease is free, and refuses if its holder renews it. */
  private async outwait(found: LiveLease, namespace: string): Promise<LiveLease | undefined> {
    const { holderIdentity, renewTime = '' } = found.spec ?? {};
    if (!holderIdentity || this.deadRuns.has(runOf(found.spec))) return found;
    const isUnchanged = (lease?: LiveLease): boolean => lease?.spec?.renewTime === renewTime;
    const lease = await waitFor(() => this.read(namespace), {
      patience: clock() - parseTime(renewTime) > SURELY_EXPIRED ? 0 : DURATION,
      lacks: (one) => (isUnchanged(one) ? `${holderText(found)}, unless that run was killed.` : undefined),
      onWait: this.options.onWait,
    });
    if (isUnchanged(lease)) this.deadRuns.add(runOf(found.spec));
    else if (lease?.spec?.holderIdentity)
      throw refusal(`${holderText(lease)}, and holds the ${nameOf(lease)}. Try again when that run has ended.`, {
        code: 'cluster',
      });
    return lease;
  }

  /** A write is `barred` where the namespace is not there, or the user's rights or a policy forbid it. */
  private async attempt(write: Write): Promise<'made' | 'contested' | 'barred'> {
    const refused = await this.cluster.write(write, { dryRun: false });
    if (!refused) return 'made';
    if (refused.code === 429 || refused.code >= 500)
      throw new ClusterError(`The ${nameOf(write.object)} cannot be taken: ${refused.message}`);
    return refused.code === 409 || (refused.code === 404 && write.verb === 'patch') ? 'contested' : 'barred';
  }

  async take(namespace: string): Promise<void> {
    // With no spec, this makes the Lease if need be, and leaves any holder in place.
    if ((await this.attempt(applying(leaseIn(namespace)))) === 'barred') return;
    const [found] = await this.cluster.get([leaseIn(namespace)]);
    if (found === 'forbidden') return;
    const free = typeof found === 'object' && (await this.outwait(found, namespace));
    const result = free ? await this.attempt(renewing(free, this.spec, this.options.command)) : 'contested';
    if (result === 'made') this.held.push(namespace);
    else if (result === 'contested' && this.attemptsLeft-- > 0) await this.take(namespace);
    else if (result === 'contested' && found !== 'missing')
      throw new ClusterError(`The ${nameOf(leaseIn(namespace))} keeps changing, and cannot be taken.`);
  }

  /** A Lease that has gone with its namespace is not lost to anyone. */
  private async writeEach(writeFor: (lease: LiveLease) => Write): Promise<void> {
    const writes = this.held.map(async (namespace) => {
      const lease = await this.read(namespace);
      if (!lease) return;
      if (runOf(lease.spec) === runOf(this.spec)) await this.cluster.write(writeFor(lease), { dryRun: false });
      else this.successor = lease;
    });
    await Promise.all(writes);
  }

  renew(): Promise<void> {
    const start = clock();
    return (this.renewal ??= this.writeEach((lease) => renewing(lease, this.spec, this.options.command))
      .then(() => void (this.renewedAt = start))
      .finally(() => (this.renewal = undefined)));
  }

  /** A laptop that has slept may have lost its Leases without knowing. */
  async requireHeld(): Promise<void> {
    if (clock() - this.renewedAt > DURATION / 2) await this.renew();
    if (this.successor) throw new ClusterError(`This run has lost its Lease: ${holderText(this.successor)}.`);
  }

  async release(): Promise<void> {
    await this.renewal;
    await this.writeEach(deleting);
  }
}

async function userOf(cluster: WritableCluster): Promise<string> {
  const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview', metadata: { name: '' } };
  // Kubernetes has this review from 1.28 on, and a client of the user's own may not know it.
  const answer = await cluster.tryCreate?.(review).catch(() => undefined);
  const name = valueAt(answer, ['admitted', 'status', 'userInfo', 'username']);
  return typeof name === 'string' ? name : 'an unknown user';
}

async function appliedNamespaces(cluster: WritableCluster): Promise<string[]> {
  const nameIfApplied = ({ metadata }: Manifest): string[] => (metadata.labels?.[STAGE_LABEL] ? [metadata.name] : []);
  const scope = { labelSelector: STAGE_LABEL, metadataOnly: true };
  return readable(await listAll(cluster, 'Namespace', nameIfApplied, scope));
}

/** Runs `action` as the only run that changes the cluster. It rejects with an InputError if another is under way. */
export async function withLock<Result>(
  cluster: WritableCluster,
  options: LockOptions,
  action: (cluster: Locked) => Promise<Result>,
): Promise<Result> {
  if (isLocked(cluster)) return action(cluster);
  const [user, applied] = await Promise.all([userOf(cluster), appliedNamespaces(cluster)]);
  const leases = new Leases(cluster, { holderIdentity: user, acquireTime: microTime(clock()) }, options);
  // A failed renewal is made up for before the next write, and a Lease that is not released runs out.
  const ignore = (): void => {};
  const timer = setInterval(() => leases.renew().catch(ignore), RENEW_EVERY);
  try {
    // In one order, so that of two runs that start together one gets them all.
    for (const namespace of new Set([SHARED_NAMESPACE, ...[...options.namespaces, ...applied].sort()]))
      await leases.take(namespace);
    const guarded: Locked = {
      ...cluster,
      user,
      warning: leases.held.length > 0 ? undefined : caution(UNLOCKED),
      write: (write, how) => leases.requireHeld().then(() => cluster.write(write, how)),
    };
    locked.add(guarded);
    return await action(guarded);
  } finally {
    clearInterval(timer);
    await leases.release().catch(ignore);
  }
}
