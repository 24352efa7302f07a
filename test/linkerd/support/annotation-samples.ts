// Texts for each annotation that the injector of some release reads, as people write them.

const BOOLEANS = ['true', 'false', 'True', '1', 'f'];
const SWITCHES = ['enabled', 'disabled'];
const DURATIONS = ['30s', '1m30s', '250ms', '1.5s', '1001ms', '2.3s', '0s', '1h', '0.29s'];
const PORT_LISTS = ['25', '25,587', '8000-8010,443', '9090,80,9090', '', '7000-7000'];
const PULL_POLICIES = ['Always', 'Never', ''];

const CONFIG = {
  'proxy-image': ['registry.example/proxy', 'localhost:5000/mesh/proxy'],
  'proxy-version': ['build-7', '1.20', '2', ''],
  'image-pull-policy': PULL_POLICIES,
  'init-image': ['registry.example/init'],
  'init-image-version': ['v9.9.9', ''],
  'enable-debug-sidecar': BOOLEANS,
  'debug-image': ['registry.example/debug'],
  'debug-image-version': ['build-8', ''],
  'debug-image-pull-policy': PULL_POLICIES,
  'admin-port': ['5191', '05191'],
  'control-port': ['5190'],
  'inbound-port': ['5143'],
  'outbound-port': ['5140'],
  'pod-inbound-ports': ['1234,5678', '80'],
  'opaque-ports': [...PORT_LISTS, 'http', 'mysql,25', '25, 587', 'unnamed,80', '3306,'],
  'proxy-require-identity-inbound-ports': [...PORT_LISTS, '25, 587'],
  'skip-inbound-ports': PORT_LISTS,
  'skip-outbound-ports': PORT_LISTS,
  'skip-subnets': ['10.0.0.0/8', '10.0.0.0/8,fd00::/8', '10.0.0.0/8, 172.16.0.0/12', ''],
  'close-wait-timeout': ['0s', '500ms', '1h'],
  'proxy-cpu-request': ['100m', '0.5', '1', '0'],
  'proxy-cpu-limit': ['1', '1500m', '2.5', '4', '1e1'],
  'proxy-cpu-ratio-limit': ['0.5', '.25', '1e-1'],
  'proxy-memory-request': ['20Mi', '1e6', '0.01Gi'],
  'proxy-memory-limit': ['250Mi', '1Gi', '1073741824'],
  'proxy-ephemeral-storage-request': ['10Mi'],
  'proxy-ephemeral-storage-limit': ['1Gi', '500M'],
  'proxy-uid': ['1234', '0', '1000680000'],
  'proxy-gid': ['1234', '0', '-1', '1000680000'],
  'proxy-enable-native-sidecar': BOOLEANS,
  'proxy-await': SWITCHES,
  'proxy-admin-shutdown': SWITCHES,
  'shutdown-grace-period': DURATIONS,
  'proxy-inbound-connect-timeout': DURATIONS,
  'proxy-outbound-connect-timeout': DURATIONS,
  'proxy-inbound-discovery-cache-unused-timeout': DURATIONS,
  'proxy-outbound-discovery-cache-unused-timeout': DURATIONS,
  'proxy-disable-inbound-protocol-detect-timeout': BOOLEANS,
  'proxy-disable-outbound-protocol-detect-timeout': BOOLEANS,
  'default-inbound-policy': ['deny', 'audit', 'cluster-authenticated'],
  'enable-external-profiles': BOOLEANS,
  'enable-gateway': BOOLEANS,
  'proxy-log-level': ['debug', 'warn,linkerd=trace', 'off', 'info,linkerd[{name="in"}]=debug'],
  'proxy-log-format': ['plain', 'json'],
  'proxy-log-http-headers': ['off', 'insecure', ''],
  'access-log': ['apache', 'json', ''],
  'proxy-metrics-hostname-labels': BOOLEANS,
  'proxy-additional-env': [
    '',
    '[]',
    '[{"name": "GOMAXPROCS", "value": "4"}, {"name": "BLANK"}]',
    '[{"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}]',
    '[{"name": "LINKERD2_PROXY_LOG", "value": "yes"}]',
  ],
};

export const ANNOTATION_SAMPLES = {
  ...Object.fromEntries(Object.entries(CONFIG).map(([name, texts]) => [`config.linkerd.io/${name}`, texts])),
  'config.alpha.linkerd.io/proxy-enable-native-sidecar': BOOLEANS,
  'config.beta.linkerd.io/proxy-enable-native-sidecar': BOOLEANS,
  'config.alpha.linkerd.io/proxy-wait-before-exit-seconds': ['0', '5', '120'],
  'resource.opentelemetry.io/service.name': ['shop', 'yes'],
  'resource.opentelemetry.io/team': ['a b'],
  'example.com/note': ['text', ''],
};
