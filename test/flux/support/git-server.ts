import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';

/** Serves one repository for reading, over git's HTTP protocol on loopback. */
export async function serveRepository(folder) {
  const server = createServer((request, response) => {
    const isGreeting = request.method === 'GET';
    response.setHeader('content-type', `application/x-git-upload-pack-${isGreeting ? 'advertisement' : 'result'}`);
    if (isGreeting) response.write('001e# service=git-upload-pack\n0000');
    const git = spawn('git', ['upload-pack', '--stateless-rpc', ...(isGreeting ? ['--advertise-refs'] : []), folder]);
    request.pipe(git.stdin.on('error', () => {}));
    git.stdout.pipe(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/repository`, stop: () => server.close() };
}
