import { gzipSync } from 'node:zlib';

/** The Secret in which Helm records one revision of a release. */
export function helmRecord({ name, namespace, chart = name, objects = [], ...rest }) {
  const { version = 1, status = 'deployed' } = rest;
  const release = {
    name,
    namespace,
    version,
    info: { status },
    chart: { metadata: { name: chart, version: '1.0.0', apiVersion: 'v2' } },
    manifest: objects.map((object) => `---\n${JSON.stringify(object)}\n`).join(''),
  };
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    type: 'helm.sh/release.v1',
    metadata: {
      name: `sh.helm.release.v1.${name}.v${version}`,
      namespace,
      labels: { owner: 'helm', name, status, version: String(version) },
    },
    data: { release: btoa(gzipSync(JSON.stringify(release)).toString('base64')) },
  };
}
