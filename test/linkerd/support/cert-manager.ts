// The real cert-manager, without its webhook, on a test cluster.
import { crdsEstablished, succeeds } from '../../cluster/support/install.js';
import { startProcess } from '../../cluster/support/processes.js';
import { folderWith } from '../../support/command-line.js';
import { withMesh } from './mesh.js';

const { CERT_MANAGER_FOLDER } = process.env;
if (!CERT_MANAGER_FOLDER) throw new Error("Give npm run test:linkerd a folder with cert-manager's programs.");

const FLAGS = {
  controller: [
    '--cluster-resource-namespace=cert-manager',
    '--metrics-listen-address=127.0.0.1:0',
    '--internal-healthz-listen-address=127.0.0.1:0',
  ],
  cainjector: ['--metrics-listen-address=0'],
};

/** Runs `body` while cert-manager does. It is given a function for what the programs have printed. */
export async function withCertManagerOn(cluster, body) {
  await succeeds(cluster.kubectl(['apply', '--server-side', '-f', `${CERT_MANAGER_FOLDER}/cert-manager.crds.yaml`]));
  await crdsEstablished(cluster);
  await cluster.api('POST', '/api/v1/namespaces', { metadata: { name: 'cert-manager' } });
  const servers = await Promise.all(
    Object.entries(FLAGS).map(([name, flags]) =>
      startProcess(
        [`${CERT_MANAGER_FOLDER}/${name}`, '--leader-elect=false', `--kubeconfig=${cluster.kubeconfig}`, ...flags],
        `${folderWith()}/${name}.log`,
        cluster.env,
      ),
    ),
  );
  try {
    await body(() => servers.map((server) => server.printed()).join(''));
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

/** As `withMesh`. `mesh.certManagerLog()` gives what its programs have printed. */
export const withCertManager = (body) =>
  withMesh((mesh) => withCertManagerOn(mesh.cluster, (certManagerLog) => body({ ...mesh, certManagerLog })));
