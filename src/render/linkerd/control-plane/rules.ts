import { parseDuration } from '../../../base/formats/units.js';
import { COMPONENT } from '../../../base/linkerd-names.js';
import { InputError } from '../../../base/problems.js';
import { isEmpty, isTree, type Tree, valueAt } from '../../../base/tree.js';
import { monitoredNamespaces, overruledAnnotations, proxyResourcesOver } from '../../proxy/derived.js';
import { error, warning } from '../../values/fault.js';
import { boundsFaults } from '../../values/schema/complete.js';
import type { RootValues } from '../../values/types.js';
import type { Rule } from '../install.js';
import { FLOAT_THRESHOLD, whyInitIsMissing } from '../releases.js';
import { INJECTOR_PORTS, OPEN_TO_ALL } from './pods.js';
import { STARTUP_RULES } from './startup-rules.js';

const annotations: Rule<RootValues> = (values) =>
  ([undefined, 'identity', 'destinationController', 'proxyInjector'] as const).flatMap((key) => {
    const given = (key ? values[key] : values).podAnnotations;
    const path = key ? [key, 'podAnnotations'] : ['podAnnotations'];
    const reachesInjector = key === undefined || key === 'proxyInjector';
    return [
      ...overruledAnnotations(given, path, OPEN_TO_ALL, "the control plane's pods"),
      ...(reachesInjector ? overruledAnnotations(given, path, INJECTOR_PORTS, "the injector's pods") : []),
    ];
  });

/** Beside an extension, no label of the Namespace keeps the injector from being asked about its own pods. */
const injectorCanStart: Rule<RootValues> = ({ namespace, proxyInjector, webhookFailurePolicy }, { parts }) => {
  const extension = parts.slice(1).find(({ chart, values }) => chart.name !== 'cni' && values.namespace === namespace);
  const { matchLabels, matchExpressions = [] } = proxyInjector.objectSelector ?? {};
  const excludesOwnPods =
    Object.keys(matchLabels ?? {}).length > 0 ||
    matchExpressions.some(({ key, operator }) =>
      key === COMPONENT ? operator === 'DoesNotExist' : operator === 'In' || operator === 'Exists',
    );
  return (
    extension &&
    webhookFailurePolicy === 'Fail' &&
    !excludesOwnPods &&
    error(
      'proxyInjector.objectSelector',
      `must leave out pods with the label ${COMPONENT} while ${extension.chart.name} shares their namespace. Otherwise the injector's own pods need a running injector, and it could never start again once it has stopped.`,
    )
  );
};

/** The ports of the containers that share a pod with a proxy in the control plane. */
const CONTROLLER_PORTS = [8080, 8086, 8090, 8443, 9443, 9990, 9995, 9996, 9997];

const HOUR = 3_600_000;

const ports: Rule<RootValues> = ({ proxy }) => {
  const entries = Object.entries(proxy.ports);
  return entries.map(([name, port], index) => {
    const twin = entries.slice(0, index).find(([, other]) => other === port)?.[0];
    const owner = twin ? `proxy.ports.${twin}` : CONTROLLER_PORTS.includes(port) && "a control-plane container's port";
    return owner && error(`proxy.ports.${name}`, `is ${port}, and so is ${owner}. Choose a different port.`);
  });
};

const identities: Rule<RootValues> = ({ proxy, proxyInit, cniEnabled, controllerUID }) => [
  !cniEnabled &&
    proxyInit.closeWaitTimeoutSecs &&
    !proxyInit.runAsRoot &&
    error(
      'proxyInit.runAsRoot',
      'must be true when proxyInit.closeWaitTimeoutSecs is set, as only root can change that kernel setting.',
    ),
  controllerUID === proxy.uid &&
    warning(
      'controllerUID',
      "is the same as proxy.uid, so the controllers' connections would bypass their proxies. Change one of the two.",
    ),
];

/** The users that OpenShift assigns start here. */
const FIRST_ASSIGNED_UID = 1_000_000_000;

/** Only the connections of `proxy.uid` and `proxy.gid` pass the rules that lead to the proxy. */
const proxyUser: Rule<RootValues> = ({ proxy: { securityContext, uid, gid } }) => {
  if (isEmpty(securityContext) || (gid > 0 && securityContext?.runAsGroup === gid)) return false;
  const user = securityContext?.runAsUser;
  return (
    (user === undefined ? uid < FIRST_ASSIGNED_UID : user !== uid) &&
    error(
      'proxy.securityContext.runAsUser',
      `must be ${uid}, the same as proxy.uid. Otherwise the proxy's own connections are redirected back to the proxy, and it never becomes ready.`,
    )
  );
};

const initArguments: Rule<RootValues> = ({ cniEnabled, proxy, proxyInit }) =>
  !cniEnabled &&
  Object.entries({
    'proxy.uid': proxy.uid,
    'proxy.gid': proxy.gid,
    'proxyInit.closeWaitTimeoutSecs': proxyInit.closeWaitTimeoutSecs,
  }).map(
    ([path, number]) =>
      number >= FLOAT_THRESHOLD &&
      error(
        path,
        "is a million or more, which Linkerd's injector passes to linkerd-init as a float, so no injected pod would start. Set cniEnabled, or use a lower number.",
      ),
  );

const networkValidator: Rule<RootValues> = ({ cniEnabled, networkValidator: { listenAddr }, proxy }) => [
  cniEnabled &&
    listenAddr &&
    !listenAddr.endsWith(`:${proxy.ports.outbound}`) &&
    warning(
      'networkValidator.listenAddr',
      `does not use the port in proxy.ports.outbound, ${proxy.ports.outbound}, so the network validator would fail in every pod. Remove this value to have the validator use that port.`,
    ),
];

const tracing: Rule<RootValues> = ({ proxy: { tracing: own }, controller }) => [
  ...['endpoint', 'meshIdentity.serviceAccountName', 'meshIdentity.namespace'].map(
    (key) =>
      own.enabled &&
      !valueAt(own.collector, key.split('.')) &&
      error(`proxy.tracing.collector.${key}`, 'is required when proxy.tracing.enabled is true.'),
  ),
  own.enabled &&
    own.protocol === 'opencensus' &&
    warning(
      'proxy.tracing.protocol',
      'is ignored, as proxies now send OTLP only. Make sure that the collector accepts OTLP.',
    ),
  controller.tracing.enabled &&
    !controller.tracing.collector.endpoint &&
    !own.collector.endpoint &&
    error('controller.tracing.collector.endpoint', 'is required when controller.tracing.enabled is true.'),
];

const sizes: Rule<RootValues> = (values) => {
  const { minimum = 0, maximum } = values.proxy.runtime?.workers ?? {};
  const { type, rollingUpdate } = values.deploymentStrategy ?? {};
  const isZero = (amount: unknown): boolean => amount === 0 || amount === '0%';
  const overlaid = (
    ['destinationProxyResources', 'identityProxyResources', 'proxyInjectorProxyResources'] as const
  ).flatMap((key) =>
    Object.entries(proxyResourcesOver(values.proxy.resources, values[key]))
      .filter(([resource]) => isTree(valueAt(values[key], [resource])))
      .flatMap(([resource, bounds]) => boundsFaults(bounds, [key, resource])),
  );
  return [
    maximum &&
      minimum > maximum &&
      error('proxy.runtime.workers.minimum', `is ${minimum}, which is above the maximum of ${maximum}.`),
    type !== 'Recreate' &&
      isZero(rollingUpdate?.maxSurge) &&
      isZero(rollingUpdate?.maxUnavailable) &&
      error(
        'deploymentStrategy.rollingUpdate.maxUnavailable',
        'and maxSurge are both 0, so no pod could ever be replaced. Raise one of them.',
      ),
    ...overlaid,
  ];
};

const renewal: Rule<RootValues> = ({ certManager: { enabled, issuerDuration, issuerRenewBefore }, identity }) => {
  if (!enabled) return [];
  const [duration = 0, renewBefore = 0, lifetime = 0] = [
    issuerDuration,
    issuerRenewBefore,
    identity.issuer.issuanceLifetime,
  ].map((text) => parseDuration(text));
  return [
    renewBefore >= duration &&
      error('certManager.issuerRenewBefore', `must be shorter than certManager.issuerDuration, ${issuerDuration}.`),
    duration < HOUR &&
      error('certManager.issuerDuration', 'must be at least 1h, as cert-manager issues nothing shorter.'),
    renewBefore < HOUR / 12 &&
      error('certManager.issuerRenewBefore', 'must be at least 5m, which cert-manager requires.'),
    renewBefore <= lifetime &&
      warning(
        'certManager.issuerRenewBefore',
        'is not longer than identity.issuer.issuanceLifetime, so some proxies would get certificates that expire early, together with the issuer. Raise it.',
      ),
  ];
};

function isNamespaceSelector(values: RootValues): boolean {
  try {
    const { any = false, matchNames = [], ...rest } = monitoredNamespaces(values) as Tree;
    const areNames = Array.isArray(matchNames) && matchNames.every((name) => typeof name === 'string');
    return typeof any === 'boolean' && areNames && Object.keys(rest).length === 0;
  } catch (thrown) {
    if (thrown instanceof InputError) return false;
    throw thrown;
  }
}

const podMonitor: Rule<RootValues> = (values) => {
  const { enabled, scrapeInterval = '', scrapeTimeout = '' } = values.podMonitor;
  if (!enabled) return [];
  const [interval = Infinity, timeout = 0] = [scrapeInterval, scrapeTimeout].map((text) =>
    parseDuration(text, 'prometheus'),
  );
  return [
    timeout > interval &&
      error(
        'podMonitor.scrapeTimeout',
        `is ${scrapeTimeout}, but Prometheus refuses a timeout that is longer than podMonitor.scrapeInterval, ${scrapeInterval}.`,
      ),
    !isNamespaceSelector(values) &&
      error(
        'podMonitor.controller.namespaceSelector',
        'must be YAML text with `any: true` or a list of `matchNames`. The only template that it may hold is {{ .Release.Namespace }}.',
      ),
  ];
};

const releaseLimits: Rule<RootValues> = ({ proxy, proxyInit }, { release }) => [
  !release.nativeSidecarCanWait &&
    proxy.nativeSidecar &&
    proxy.waitBeforeExitSeconds > 0 &&
    error(
      'proxy.waitBeforeExitSeconds',
      `cannot be set together with proxy.nativeSidecar in ${release.tag}, whose injector fails on that combination. Remove one of them.`,
      'release',
    ),
  ...(['name', 'version'] as const).map(
    (key) =>
      release.hasInitImage &&
      !proxyInit.image?.[key] &&
      error(`proxyInit.image.${key}`, `is required in ${release.tag}.`, 'missing-value'),
  ),
];

const initProgram: Rule<RootValues> = ({ cniEnabled, proxy }, { release }) => {
  const fault = !cniEnabled && proxy.image.version && whyInitIsMissing(release, proxy.image.version);
  return fault && error('proxy.image.version', fault, 'release');
};

const protectedPorts: Rule<RootValues> = ({ proxy }) =>
  (['requireIdentityOnInboundPorts', 'requireTLSOnInboundPorts'] as const).map(
    (key) =>
      proxy[key] &&
      warning(
        ['proxy', key],
        'protects nothing by itself, as no proxy reads it. Pods need the annotation config.linkerd.io/proxy-require-identity-inbound-ports, which inject writes when it is given these values.',
      ),
  );

export const rules = (): Rule<RootValues>[] => [
  ports,
  identities,
  proxyUser,
  networkValidator,
  tracing,
  sizes,
  renewal,
  podMonitor,
  releaseLimits,
  initProgram,
  initArguments,
  protectedPorts,
  annotations,
  injectorCanStart,
  ...STARTUP_RULES,
];
