import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COMMAND, folderWith, run } from '../support/command-line.js';

const hasGit = spawnSync('git', ['--version']).status === 0;
const withGit = (name, run) => (hasGit ? test(name, run) : test.skip(name, run));

function staged(cwd) {
  for (const args of ['init -q', 'add -A']) execFileSync('git', args.split(' '), { cwd, stdio: 'ignore' });
  return execFileSync('git', ['ls-files', '-z'], { cwd, encoding: 'utf8' }).split('\0').slice(0, -1);
}

withGit('git ignores each file with a key, whatever its name and the rules above it, and no other', () => {
  const cwd = folderWith({ '.gitignore': '!*.yaml\r\nmine', 'a1.yaml': '', 'deep/c.yaml': '' });
  for (const out of ['c.yaml', 'new/er/c.yaml', 'a[1].yaml', '#!é *.yaml ']) {
    assert.is(run(['credentials', '--out', out], { cwd }).status, 0);
  }
  run(['credentials', '--preset', 'cert-manager', '--out', 'anchor.yaml'], { cwd });
  assert.equal(staged(cwd), ['.gitignore', 'a1.yaml', 'anchor.yaml', 'deep/c.yaml', 'new/er/.gitignore']);
  assert.match(readFileSync(join(cwd, '.gitignore'), 'utf8'), /^!\*\.yaml\r\nmine\n#/);
});

withGit('a name that is used again is visible if it now holds certificates alone, and is then refused for keys', () => {
  const cwd = folderWith();
  const make = (...flags) => {
    for (const name of ['c.yaml', 'c.ca-keys.pem']) rmSync(join(cwd, name), { force: true });
    return run(['credentials', ...flags, '--out', 'c.yaml'], { cwd });
  };
  make();
  make('--preset', 'cert-manager');
  assert.equal(staged(cwd), ['.gitignore', 'c.yaml']);
  assert.match(make().stderr, 'c.yaml: Git tracks a file of this name');
  assert.equal(readdirSync(cwd).sort(), ['.git', '.gitignore']);
});

test('a .gitignore that is a link, which git would not read, is refused', () => {
  const cwd = folderWith({ rules: '' });
  symlinkSync('rules', join(cwd, '.gitignore'));
  assert.match(run(['credentials', '--out', 'c.yaml'], { cwd }).stderr, 'is a link');
  assert.equal(readdirSync(cwd).sort(), ['.gitignore', 'rules']);
});

const PRINTING = '"$0" "$1" credentials --out - --ca-keys-out new/keys.pem';
const LOST = {
  // The pipe's one reader is closed before the command starts.
  'a closed pipe': `mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; ${PRINTING} >&4`,
  ...(existsSync('/dev/full') && { 'a full disk': `${PRINTING} >/dev/full` }),
};
for (const [name, script] of Object.entries(LOST)) {
  test(`--out - into ${name} fails, and leaves no CA keys`, () => {
    const cwd = folderWith();
    const { status, stderr } = spawnSync('sh', ['-c', script, process.execPath, COMMAND], { cwd, encoding: 'utf8' });
    assert.equal([status, readdirSync(cwd)], [1, []]);
    assert.match(stderr, /^Standard output cannot be written/);
  });
}

test.run();
