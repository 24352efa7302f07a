import { type Tree, valueAt } from '../../tree.js';
import type { Kind } from '../workloads/kinds.js';
import { readMetadata } from '../workloads/pod.js';
import { type Outcome, skipped, type Subject } from '../workloads/subject.js';

export interface NamespaceView {
  readonly name: string;
  readonly annotations: Tree;
  readonly labels: Tree;
  readonly isInInput: boolean;
}

/** What the input says of the cluster that a preview is for: its Namespaces and ServiceAccounts. */
export class Cluster {
  private readonly namespaces = new Map<string, { annotations: Tree; labels: Tree }>();
  private readonly accounts = new Map<string, unknown>();

  constructor(
    private readonly defaultNamespace: string,
    private readonly controlPlaneNamespace: string,
  ) {}

  readonly learn = (subject: Subject, { role }: Kind): Outcome => {
    if (role === 'namespace') this.namespaces.set(subject.name, readMetadata(subject));
    if (role === 'service-account') {
      this.accounts.set(
        `${this.namespaceOf(subject).name}/${subject.name}`,
        subject.object.automountServiceAccountToken,
      );
    }
    return skipped('');
  };

  namespaceOf(subject: Subject): NamespaceView {
    const name = subject.namespace ?? this.defaultNamespace;
    const found = this.namespaces.get(name);
    // The install labels its own Namespace, and the API server labels each with its name.
    const installed = name === this.controlPlaneNamespace ? { 'config.linkerd.io/admission-webhooks': 'disabled' } : {};
    const labels = { ...(found?.labels ?? installed), 'kubernetes.io/metadata.name': name };
    return { name, labels, annotations: found?.annotations ?? {}, isInInput: found !== undefined };
  }

  mountsToken({ name }: NamespaceView, podSpec: Tree): unknown {
    const account = valueAt(podSpec, ['serviceAccountName']);
    return this.accounts.get(`${name}/${typeof account === 'string' ? account : 'default'}`);
  }
}
