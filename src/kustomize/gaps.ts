// Changes that `apply` makes in two steps. A tree holds one state, so pushing them at once leaves a gap in injection.
import { chooseRelease } from '../linkerd/releases/tags.js';
import type { Manifest } from '../manifest.js';
import { pemBlocks } from '../pki/pem.js';
import type { Problem } from '../problems.js';
import { manifestsIn } from '../stages/documents.js';
import { valueAt } from '../tree.js';
import { documentIn } from './changes.js';
import { baseName, type Files, KUSTOMIZATION, objectFiles } from './layout.js';
import { warning } from './problems.js';

interface Gap {
  /** Matches the name of the file that shows it. */
  readonly file: RegExp;
  readonly opens: (before: Manifest, after: Manifest, oldTree: Files) => boolean;
  readonly message: string;
}

function trustedBy(configuration: Manifest): string[] {
  const caBundle = valueAt(configuration, ['webhooks', 0, 'clientConfig', 'caBundle']);
  const pem = typeof caBundle === 'string' ? Buffer.from(caBundle, 'base64').toString() : '';
  return pemBlocks(pem)?.map(({ body }) => body.trim()) ?? [];
}

function hasInitImage(injector: Manifest): boolean {
  const version = injector.metadata.labels?.['app.kubernetes.io/version'] ?? '';
  return chooseRelease(version).release.liveKeys.includes('proxyInit.image');
}

const podSecurityOf = ({ metadata }: Manifest): string | undefined =>
  metadata.labels?.['pod-security.kubernetes.io/enforce'];

const GAPS: readonly Gap[] = [
  {
    file: /^mutatingwebhookconfiguration_linkerd-proxy-injector-/,
    opens: (before, after) =>
      trustedBy(before).length > 0 && !trustedBy(before).some((ca) => trustedBy(after).includes(ca)),
    message:
      "The injector's caBundle loses every CA that it had, so the API server cannot call the injector until its pods are replaced.",
  },
  {
    file: /^deployment_.+_linkerd-proxy-injector\.yaml$/,
    opens: (before, after) => hasInitImage(before) !== hasInitImage(after),
    message:
      "The injectors of 2.19 and of later releases cannot use each other's linkerd-config, so injection fails until the injector's pods are replaced.",
  },
  {
    file: /^namespace_/,
    opens: (before, after, oldTree) =>
      !oldTree.has(`cni/${KUSTOMIZATION}`) &&
      podSecurityOf(before) === 'privileged' &&
      podSecurityOf(after) === 'restricted',
    message:
      'A Namespace becomes restricted before the CNI plugin is in use, so a pod of Linkerd that ends in that time cannot be replaced.',
  },
];

const ADVICE = 'If a cluster runs from this tree, see "Changes that need two steps" in docs/gitops.md before you push.';

export function gapWarnings(before: Files, after: Files): Problem[] {
  const earlier = new Map(objectFiles(before).map((file) => [baseName(file), before.get(file)]));
  const opensIn = (file: string, gap: Gap): boolean => {
    const texts = [earlier.get(baseName(file)), after.get(file)];
    if (!gap.file.test(baseName(file)) || texts[0] === texts[1]) return false;
    const [old, next] = texts.map((text = '') => documentIn(text, manifestsIn)?.manifest);
    return old !== undefined && next !== undefined && gap.opens(old, next, before);
  };
  return GAPS.filter((gap) => objectFiles(after).some((file) => opensIn(file, gap))).map(({ message }) =>
    warning(`${message} ${ADVICE}`),
  );
}
