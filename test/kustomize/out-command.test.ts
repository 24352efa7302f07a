import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { folderWith, run } from '../support/command-line.js';
import { CREDENTIALS_FILE } from '../support/credentials.js';
import { holdsPrivateKey } from './support.js';

const out = (cwd, args = []) => run(['render', '-f', CREDENTIALS_FILE, '--out', 'tree', ...args], { cwd });

test('--out writes, and --check says which objects differ', () => {
  const cwd = folderWith();
  assert.is(out(cwd, ['--check']).status, 1);
  assert.not.ok(existsSync(join(cwd, 'tree')));
  const first = out(cwd);
  assert.equal([first.status, first.stdout], [0, '']);
  assert.match(first.stderr, /a clone of this tree will not build.*\ntree: \d+ files added\.\n$/);
  assert.is(out(cwd, ['--check']).status, 0);
  const drift = out(cwd, ['--check', '--set', 'disableHeartBeat=true,commonLabels.team=a']);
  assert.equal([drift.status, drift.stdout], [1, '']);
  assert.match(drift.stderr, /^stale +tree\/components\/cronjob_\S+ \(CronJob linkerd\/linkerd-heartbeat\)$/m);
  assert.match(drift.stderr, /^differs .*\(Secret linkerd\/linkerd-identity-issuer\)$/m);
  assert.not.ok(holdsPrivateKey(drift.stderr));
});

test('without a root, the order of the folders is given', () => {
  assert.match(out(folderWith(), ['--set', 'cniEnabled=true']).stderr, 'crds, config, cni, components, activation.');
});

test('wrong usage exits 2', () => {
  for (const args of [
    ['--check'],
    ['--out', ''],
    ['--out', '-'],
    ['--out', 'tree', '-o', 'json'],
    ['--out', 'tree', '--secrets', 'only'],
    ['--flux', 'a'],
    ['--out', 'tree', '--flux', 'A B'],
    ['--out', 'tree', '--flux', 'a', '--sync-waves'],
  ]) {
    assert.is(run(['render', 'crds', ...args], { cwd: folderWith() }).status, 2, args.join(' '));
  }
});

test.run();
