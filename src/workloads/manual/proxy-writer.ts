import type { Volume } from 'kubernetes-types/core/v1.js';
import { joined, without } from '../../base/copies.js';
import { sha256 } from '../../base/digest.js';
import { isLabelValue } from '../../base/formats/names.js';
import {
  CONTROL_PLANE_NAMESPACE,
  DEBUG,
  INJECT,
  NETWORK_VALIDATOR,
  PROXY,
  PROXY_INIT,
  PROXY_VERSION,
  TRUST_ROOT,
  WORKLOAD_NAMESPACE,
} from '../../base/linkerd-names.js';
import { boundedCache } from '../../base/once.js';
import type { Tree } from '../../base/tree.js';
import { readYaml } from '../../base/yaml/read.js';
import { BLANK, ItemText, WrittenItem } from '../../base/yaml/written-item.js';
import { createdBy, imageReference, imageVersion } from '../../render/proxy/derived.js';
import { type PodFacts, type ProxyPartials, renderPartial, resolveSidecar } from '../../render/proxy/sidecar.js';
import type { RootValues } from '../../render/values/types.js';
import type { MeshedPod } from '../annotations/pod-checks.js';
import type { Kind } from '../find/kinds.js';
import type { Pod, PodChanges } from '../find/pod.js';
import { hasControlPlaneProxy, selectedLabels } from '../find/proxies.js';
import { type Overrides, overridesFor, podFacts, withOverrides } from './pod-values.js';

/** All that Linkerd adds to one pod, with the pod's own values. */
export interface ProxyParts {
  readonly values: RootValues;
  readonly annotations: Tree;
  readonly init: object;
  readonly proxy: object;
  readonly volumes: readonly { readonly name?: unknown }[];
}

/** The parts, with a blank in the proxy for the pod's ports, which are all that most pods' proxies differ in. */
type Rendered = Omit<ProxyParts, 'proxy'> & { readonly proxy: ItemText; readonly blanks: number };

const textOf = <Name extends keyof ProxyPartials>(partial: Name, context: ProxyPartials[Name]): string =>
  renderPartial(partial, context).replace(/\n$/, '');
const item = (name: unknown, text: string): WrittenItem => new WrittenItem(name, new ItemText(text));

function debugContainer({ debugContainer: { image }, linkerdVersion, imagePullPolicy }: RootValues): WrittenItem {
  const context = { image: imageReference(image, linkerdVersion), pullPolicy: image.pullPolicy || imagePullPolicy };
  return item(DEBUG, textOf('debug-container', context));
}

/** Renders the proxy for the pods of one call, once for each set of overrides. */
export class ProxyWriter {
  private readonly rendered = boundedCache<Rendered>(1000);
  private readonly trustRoot: string;
  /** No annotation changes them. */
  private volumes: ProxyParts['volumes'] | undefined;

  constructor(readonly values: RootValues) {
    this.trustRoot = sha256(values.identityTrustAnchorsPEM);
  }

  parts(overrides: Overrides, facts: PodFacts): ProxyParts {
    const marked = facts.inboundPorts === '' ? facts : { ...facts, inboundPorts: BLANK };
    const rendered = this.rendered(JSON.stringify([overrides, marked]), () => this.render(overrides, marked));
    const { values, annotations, init, volumes, blanks } = rendered;
    // The blank may also stand in the user's own text, such as an added variable.
    const proxy =
      blanks === (marked === facts ? 0 : 1)
        ? new WrittenItem(PROXY, rendered.proxy, facts.inboundPorts)
        : item(PROXY, textOf('proxy', resolveSidecar(values, facts)));
    return { values, annotations, init, volumes, proxy };
  }

  private render(overrides: Overrides, facts: PodFacts): Rendered {
    const values = withOverrides(this.values, overrides);
    const sidecar = resolveSidecar(values, facts);
    const proxy = textOf('proxy', sidecar);
    this.volumes ??= textOf('proxy-volumes', sidecar)
      .split(/\n(?=- )/)
      .map((text) => item((readYaml(text) as [[Volume]])[0][0].name, text));
    return {
      values,
      annotations: {
        [PROXY_VERSION]: imageVersion(values.proxy.image, values.linkerdVersion),
        [TRUST_ROOT]: this.trustRoot,
      },
      init: values.cniEnabled
        ? item(NETWORK_VALIDATOR, textOf('network-validator', sidecar))
        : item(PROXY_INIT, textOf('proxy-init', sidecar)),
      proxy: new ItemText(proxy),
      blanks: proxy.split(BLANK).length - 1,
      volumes: this.volumes,
    };
  }
}

/** Places the parts in a pod that has none, where the injector would. */
export function withProxy(pod: Pod, { values, init, proxy, volumes }: ProxyParts, hasDebug: boolean): PodChanges {
  const { nativeSidecar, await: isAwaited } = values.proxy;
  const containers = hasDebug ? [...pod.containers, debugContainer(values)] : pod.containers;
  const names = volumes.map(({ name }) => name);
  return {
    // As a native sidecar the proxy starts before the pod's own init containers, so that they are in the mesh too.
    initContainers: nativeSidecar ? [init, proxy, ...pod.initContainers] : [...pod.initContainers, init],
    containers: nativeSidecar ? containers : isAwaited ? [proxy, ...containers] : [...containers, proxy],
    volumes: [...pod.volumes.filter(({ name }) => !names.includes(name)), ...volumes],
  };
}

function labelsFor({ subject, pod }: MeshedPod, { ownerLabel }: Kind, controlPlaneNamespace: string): Tree {
  const added: [string, string | undefined][] = [
    [CONTROL_PLANE_NAMESPACE, controlPlaneNamespace],
    [WORKLOAD_NAMESPACE, subject.namespace],
  ];
  if (ownerLabel) added.push([ownerLabel, isLabelValue(subject.name) ? subject.name : undefined]);
  if (ownerLabel && subject.name.length > 63) {
    subject.warn(
      ['metadata', 'name'],
      `Its name is too long for the label ${ownerLabel}, so metrics will not name it.`,
    );
  }
  const selected = selectedLabels(subject.object, pod);
  const labels = joined(pod.labels);
  for (const [key, value] of added) {
    if (selected.includes(key)) continue;
    if (value === undefined) delete labels[key];
    else labels[key] = value;
  }
  return labels;
}

/** Manual mode's changes to a pod. `found` is the pod as it was read, with any proxy that it had. */
export function proxyAdder(values: RootValues): (meshed: MeshedPod, kind: Kind, found: Pod) => PodChanges {
  const writer = new ProxyWriter(values);
  const madeHere = createdBy(values);
  return (meshed, kind, found) => {
    const { subject, pod, settings } = meshed;
    const overrides = overridesFor(values, meshed);
    const hasDebug = settings.get('debug')?.value === true;
    if (hasControlPlaneProxy(found)) {
      subject.warn(
        ['kind'],
        "The control plane's own proxy is left as it is. Change it through the values, with render.",
      );
      const debug = hasDebug ? [debugContainer(withOverrides(values, overrides))] : [];
      return {
        annotations: pod.annotations,
        containers: [...found.containers.filter(({ name }) => name !== DEBUG), ...debug],
      };
    }
    const parts = writer.parts(overrides, podFacts(meshed));
    // Without its own `enabled`, a pod would inherit a Namespace's `ingress`.
    const tellsMode = pod.annotations[INJECT] === 'ingress' || meshed.inherited?.has('inject');
    const own = without(pod.annotations, tellsMode ? [] : [INJECT]);
    const labels = labelsFor(meshed, kind, values.namespace);
    return Object.assign(withProxy(pod, parts, hasDebug), {
      labels,
      annotations: joined(own, madeHere, parts.annotations),
    });
  };
}
