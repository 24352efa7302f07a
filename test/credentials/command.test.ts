import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, run } from '../support/command-line.js';

function shellIn(files = {}) {
  const cwd = folderWith(files);
  return {
    cwd,
    run: (line, input) => run(line.split(' '), { cwd, input }),
    files: () => readdirSync(cwd).toSorted(),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
  };
}

test('writes two private files, prints no key, and the result renders, is listed and renews', () => {
  const shell = shellIn({ 'mine.yaml': 'namespace: mesh\n' });
  const { status, stdout, stderr } = shell.run('credentials -f mine.yaml --out c.yaml');
  assert.equal([status, stdout, shell.files()], [0, '', ['.gitignore', 'c.ca-keys.pem', 'c.yaml', 'mine.yaml']]);
  assert.not.match(stderr, 'PRIVATE');
  for (const name of ['c.yaml', 'c.ca-keys.pem']) assert.is(statSync(join(shell.cwd, name)).mode & 0o777, 0o600);
  assert.match(
    shell.run('credentials inspect -f mine.yaml -f c.yaml').stdout,
    /issuer: CN=identity.mesh.* \(P-256\)\n.*364 days left/,
  );
  assert.is(
    shell.run('credentials renew -f mine.yaml -f c.yaml --ca-keys c.ca-keys.pem --days 100 --out r.yaml').status,
    0,
  );
  const { certificates } = JSON.parse(shell.run('credentials inspect -f mine.yaml -f c.yaml -f r.yaml -o json').stdout);
  assert.is(certificates.filter(({ daysLeft }) => daysLeft === 99).length, 4);
  assert.is(shell.run('render -f mine.yaml -f c.yaml -f r.yaml').status, 0);
});

for (const taken of ['c.yaml', 'c.ca-keys.pem']) {
  test(`an existing ${taken} is kept, and nothing else is left behind`, () => {
    const shell = shellIn({ [taken]: 'mine' });
    const { status, stderr } = shell.run('credentials --out c.yaml');
    assert.equal([status, shell.files(), shell.read(taken)], [1, [taken], 'mine']);
    assert.match(stderr, `${taken}: This exists already`);
  });
}

test('a dangling link is not written through', () => {
  const shell = shellIn();
  symlinkSync('elsewhere', join(shell.cwd, 'c.yaml'));
  assert.equal([shell.run('credentials --out c.yaml').status, shell.files()], [1, ['c.yaml']]);
});

test('when the values cannot be written, the CA keys are taken back', () => {
  const shell = shellIn({ file: '' });
  const { status, stderr } = shell.run('credentials --out file/c.yaml --ca-keys-out keys.pem');
  assert.equal([status, shell.files()], [1, ['file']]);
  assert.match(stderr, 'cannot be written');
});

test('refused values write nothing, and name their line', () => {
  const shell = shellIn({ 'mine.yaml': '\nnamespce: mesh\n' });
  const { status, stderr } = shell.run('credentials -f mine.yaml --out c.yaml');
  assert.equal([status, shell.files()], [1, ['mine.yaml']]);
  assert.match(stderr, 'mine.yaml:2:');
});

test('--out - prints the values, and complete values give a layer that changes nothing', () => {
  const shell = shellIn();
  const { stdout } = shell.run('credentials --out - --ca-keys-out keys.pem');
  assert.is(shell.run('credentials -f - --out more.yaml', stdout).status, 0);
  assert.equal(shell.files(), ['.gitignore', 'keys.pem', 'more.yaml']);
  assert.is(shell.run('render -f - -f more.yaml', stdout).status, 0);
});

test('a file that holds no CA keys is named', () => {
  const { status, stderr } = shellIn({ 'notes.txt': 'hello' }).run('credentials --ca-keys notes.txt --out c.yaml');
  assert.is(status, 1);
  assert.match(stderr, /^notes.txt: .*holds no PEM/);
});

const WRONG_USAGE = [
  'credentials',
  'credentials --out -',
  'credentials --out c.yaml --ca-keys-out ./c.yaml',
  'credentials --out c.yaml --ca-keys-out -',
  'credentials --out c.yaml --days 1y',
  'credentials --out c.yaml -o json',
  'credentials inspct',
  'credentials inspect c.yaml',
  'credentials inspect --out c.yaml',
  'credentials renew --out c.yaml',
  'credentials renew anchor --ca-keys k.pem --out c.yaml',
];
for (const line of WRONG_USAGE) {
  test(`${line} is wrong usage`, () => {
    const shell = shellIn();
    const { status, stdout } = shell.run(line);
    assert.equal([status, stdout, shell.files()], [2, '', []]);
  });
}

test('certificates prints all that rendering without Secrets needs, and no key', () => {
  const cwd = folderWith();
  const viz = ['--set', 'viz.enabled=true'];
  run(['credentials', ...viz, '--out', 'all.yaml'], { cwd });
  const { stdout: input } = run(['credentials', 'certificates', ...viz, '-f', 'all.yaml'], { cwd });
  assert.not.match(input, 'PRIVATE');
  const rendered = (file) => run(['render', 'all', ...viz, '--secrets', 'omit', '-f', file], { cwd, input }).stdout;
  assert.match(rendered('-'), 'caBundle');
  assert.is(rendered('-'), rendered('all.yaml'));
});

test.run();
