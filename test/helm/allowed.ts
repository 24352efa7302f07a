// The differences from Helm's objects that are meant.
import { isEmpty, valueAt } from '../../src/tree.js';

const isSet = (values, ...paths) => paths.some((path) => !isEmpty(valueAt(values, path.split('.'))));
const isOlderThan = (tag, { linkerdVersion }) => linkerdVersion.localeCompare(tag, 'en', { numeric: true }) < 0;
const onlyWeHaveIt = ({ helm }) => helm === undefined;

/** Whether the last part of a field's path is a key of one of these maps. */
const isKeyOf = (path, ...maps) => maps.some((map) => Object.keys(map ?? {}).some((key) => path.endsWith(`/${key}`)));

/**
 * `at` matches "KIND/NAME PATH", or "CHART error" where Helm fails. `when` gets the difference, the chart's own `values`
 * and our whole `tree`. `subject` starts the row of docs/helm.md that tells users of it.
 */
export const ALLOWED = [
  {
    subject: 'the heartbeat',
    at: /^CronJob\/linkerd-heartbeat \/spec\/schedule$/,
    when: ({ values }) => !values.heartbeatSchedule,
  },
  {
    subject: '`prometheusUrl`',
    at: /^(CronJob\/linkerd-heartbeat .*\/args\/4|ConfigMap\/linkerd-config \/data\/values\/prometheusUrl)$/,
    when: ({ tree }) => !tree.prometheusUrl && isSet(tree, 'viz.namespace', 'viz.prometheusUrl'),
  },
  {
    subject: '`podMonitor.controller.namespaceSelector`',
    at: /^(PodMonitor\/linkerd-controller|ConfigMap\/linkerd-config) .*\/namespaceSelector/,
    when: ({ tree }) => isSet(tree, 'viz.namespace') && !isSet(tree, 'podMonitor.controller.namespaceSelector'),
  },
  {
    subject: '`networkValidator.listenAddr`',
    at: /\/linkerd-network-validator\/args\/7$|\/networkValidator\/listenAddr$/,
    when: ({ values, ours }) =>
      !values.networkValidator?.listenAddr && ours.endsWith(`:${values.proxy?.ports?.outbound}`),
  },
  {
    subject: '`multicluster.vizNamespace`',
    at: /^AuthorizationPolicy\/.* \/spec\/requiredAuthenticationRefs\/0\/namespace$/,
    when: ({ values, ours }) => ours === values.vizNamespace,
  },
  {
    subject: '`proxyInit.xtMountPath.name`',
    at: /^ConfigMap\/linkerd-config \/data\/values\/proxyInit\/xtMountPath\/name$/,
    when: ({ ours }) => ours === 'linkerd-proxy-init-xtables-lock',
  },
  {
    subject: '`linkerd-config`',
    at: /^ConfigMap\/linkerd-config \/data\/values\/(\w+ProxyResources|proxyInit\/image)\//,
    when: ({ tree, path, ours }) => ours === undefined && !(path.includes('/image/') && isOlderThan('edge-26', tree)),
  },
  {
    subject: '`commonLabels`',
    at: / \/metadata\/labels\//,
    when: (found) => onlyWeHaveIt(found) && isKeyOf(found.path, found.values.commonLabels),
  },
  {
    subject: 'numbers',
    at: /./,
    when: ({ helm, ours }) => typeof helm === 'string' && helm.replace(/[\d.]+e\+\d+$/, Number) === String(ours),
  },
  {
    subject: 'pod annotations',
    at: /^Deployment\/linkerd-proxy-injector \/spec\/template\/metadata\/annotations\//,
    when: ({ values, path }) => isKeyOf(path, values.identity?.podAnnotations, values.proxyInjector?.podAnnotations),
  },
];
