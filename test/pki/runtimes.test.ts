import { spawnSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CREDENTIALS } from '../support/credentials.js';
import { ACCEPTED_CREDENTIALS } from './accepted.js';

/** In a process of its own, since certificates are read once and remembered. */
const AS_IN_DENO = `
  import { X509Certificate } from 'node:crypto';
  import { readFileSync } from 'node:fs';
  const { verify } = X509Certificate.prototype;
  Object.defineProperties(X509Certificate.prototype, {
    keyUsage: { get: () => ['KeyCertSign'] },
    checkHost: { value: () => undefined },
    verify: { value(key) { return key.asymmetricKeyType !== 'ec' && verify.call(this, key); } },
  });
  const { validate } = await import('linkerd-render');
  const problems = JSON.parse(readFileSync(0, 'utf8')).flatMap((layers) => validate(layers));
  console.log(JSON.stringify(problems.filter(({ severity }) => severity === 'error')));
`;

test("good certificates are not blamed where X509Certificate differs from Node's, as Deno's does", () => {
  const input = JSON.stringify(ACCEPTED_CREDENTIALS.map(({ values }) => [CREDENTIALS, values]));
  const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', AS_IN_DENO], { input });
  assert.is(`${stdout}${stderr}`, '[]\n');
});

test.run();
