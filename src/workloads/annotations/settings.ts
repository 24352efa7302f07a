import { joined, without } from '../../base/copies.js';
import { isAnnotationKey } from '../../base/formats/names.js';
import { boundedCache } from '../../base/once.js';
import { didYouMean, nearest, type Problem, refuseErrors } from '../../base/problems.js';
import { isEmpty, isTree, type Tree } from '../../base/tree.js';
import { type Release, releaseName } from '../../render/linkerd/releases.js';
import type { RootValues } from '../../render/values/types.js';
import { type Annotated, annotationPath } from '../find/pod.js';
import type { Subject } from '../find/subject.js';
import { ANNOTATIONS, annotationsOf, isConfigKey, keysByName, type SettingPath, shortName } from './table.js';

/** What annotations set, by the path in their row of the table. */
export type Settings = ReadonlyMap<SettingPath, { readonly key: string; readonly value: unknown }>;

const ORDER = new Map([...ANNOTATIONS.keys()].map((key, index) => [key, index]));

/** The settings of annotations that have been checked. A bad value sets nothing. */
export function settingsOf(release: Release, annotations: Tree): Settings {
  const settings = new Map<SettingPath, { key: string; value: unknown }>();
  const keys = Object.keys(annotations).filter((key) => ORDER.has(key));
  for (const key of keys.sort((a, b) => Number(ORDER.get(a)) - Number(ORDER.get(b)))) {
    const [text, annotation] = [annotations[key], annotationsOf(release).get(key)];
    const value = typeof text === 'string' ? annotation?.form.parse(text) : undefined;
    if (annotation && value !== undefined) settings.set(annotation.path, { key, value });
  }
  return settings;
}

/** The same slip often stands in thousands of workloads, and finding what was meant is slow. */
const meantKeys = boundedCache<string | undefined>(100);

function unknownKey(release: Release, key: string): string {
  const [name, keys] = [shortName(key).slice(0, 100), keysByName(release)];
  if (ANNOTATIONS.has(key)) {
    const advice = keys.has(name) ? `Use ${keys.get(name)}.` : 'If you run another release, give it as linkerdVersion.';
    return `${key} is not an annotation that Linkerd ${releaseName(release)} reads. ${advice}`;
  }
  const match = meantKeys(`${release.tag} ${name}`, () => keys.get(nearest(name, keys.keys()) ?? ''));
  return `${key} is not an annotation that Linkerd reads.${match === undefined ? '' : ` Did you mean ${match}?`}`;
}

/** What is wrong with one annotation, if it is Linkerd's and anything is. */
function faultIn(release: Release, key: string, value: unknown): Pick<Problem, 'severity' | 'message'> | undefined {
  const form = annotationsOf(release).get(key)?.form;
  if (!form) return isConfigKey(key) ? { severity: 'warning', message: unknownKey(release, key) } : undefined;
  const text = typeof value === 'object' ? undefined : String(value as string);
  if (text === undefined || form.parse(text) === undefined) {
    return { severity: 'error', message: `${key} must be ${form.expected}.${form.hint?.(text ?? '') ?? ''}` };
  }
  if (typeof value === 'string') return undefined;
  return { severity: 'error', message: `${key} must be text, as every annotation must. Put its value in quotes.` };
}

export function checkAnnotations(
  release: Release,
  subject: Subject,
  metadata: Annotated,
  annotations = metadata.annotations,
): void {
  for (const key of Object.keys(annotations)) {
    const fault = faultIn(release, key, annotations[key]);
    if (fault) subject[fault.severity === 'error' ? 'refuse' : 'warn'](annotationPath(metadata, key), fault.message);
  }
}

/** The annotations that a caller asks for, checked and under their full keys. */
export function requestedAnnotations(
  release: Release,
  given: Readonly<Record<string, string>> = {},
): { annotations: Record<string, string>; warnings: Problem[] } {
  const problems: Problem[] = [];
  const entries = Object.entries(given).map(([name, value]): [string, string] => {
    const key =
      keysByName(release).get(name) ?? [...ANNOTATIONS.keys()].find((known) => shortName(known) === name) ?? name;
    const note = (message: string, severity: Problem['severity'] = 'error'): number =>
      problems.push({ severity, code: 'workload', path: `annotations.${name}`, message });
    const fault = faultIn(release, key, value);
    if (fault) note(fault.message, fault.severity);
    if (!key.includes('/')) {
      note(`${name} is not one of Linkerd's annotations.${didYouMean(name, keysByName(release).keys())}`);
    } else if (!isAnnotationKey(key)) note(`${name} is not a valid key for an annotation.`);
    else if (typeof value !== 'string' && fault?.severity !== 'error') note(`${name} must be text.`);
    return [key, value];
  });
  return { annotations: Object.fromEntries(entries), warnings: refuseErrors(problems) };
}

/**
 * The policy controller reads only a pod's own annotations, so inject copies to the pod what its proxy is to follow. These
 * two record the copies from each source, so that they can be renewed and removed.
 */
export const FROM_NAMESPACE = 'linkerd-render/from-namespace';
export const FROM_VALUES = 'linkerd-render/from-values';
type RecordKey = typeof FROM_NAMESPACE | typeof FROM_VALUES;

function recordedIn(text: unknown): Tree {
  try {
    return [JSON.parse(String(text))].find(isTree) ?? {};
  } catch {
    return {};
  }
}

/** A copy that has been edited since is the user's own, and stays. */
export function withoutCopies(annotations: Tree, record: RecordKey): Tree {
  if (annotations[record] === undefined) return annotations;
  const copies = Object.entries(recordedIn(annotations[record])).filter(([key, value]) => annotations[key] === value);
  return without(annotations, [record, ...copies.map(([key]) => key)]);
}

export function withCopies(annotations: Tree, record: RecordKey, offered: Tree): Tree {
  const copies = isEmpty(offered) ? offered : without(offered, Object.keys(annotations));
  return isEmpty(copies) ? annotations : joined(annotations, copies, { [record]: JSON.stringify(copies) });
}

/** What the values ask for and no proxy reads. A client with an identity also uses TLS. */
export function annotationsForValues({ proxy }: RootValues): Tree {
  const lists = [proxy.requireIdentityOnInboundPorts, proxy.requireTLSOnInboundPorts];
  const ports = [...new Set(lists.join(',').split(',').filter(Boolean))].join(',');
  return ports ? { 'config.linkerd.io/proxy-require-identity-inbound-ports': ports } : {};
}
