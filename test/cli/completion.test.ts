import { readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COMMANDS } from '../../src/cli/overview.js';
import { run } from '../support/command-line.js';

const flagsOf = ({ flags, actions = {} }) => [...Object.keys(flags), ...Object.values(actions).flatMap(flagsOf)];

test("every command exports its syntax, which has each of its help's flags and reaches every script", async () => {
  const names = readdirSync('src/cli/commands').map((file) => file.replace('.ts', ''));
  assert.equal(names.sort(), Object.keys(COMMANDS).sort());
  const scripts = ['bash', 'zsh', 'fish'].map((shell) => run(['completion', shell]).stdout);
  for (const name of names) {
    const { syntax, help } = await import(`../../src/cli/commands/${name}.js`);
    assert.ok(syntax?.flags, `src/cli/commands/${name}.ts must export its syntax`);
    const flags = flagsOf(syntax);
    const documented =
      help.match(/^ {2}-.*?(?= {2}|$)/gm)?.flatMap((start) => start.match(/(?<=--)[a-z][\w-]*/g) ?? []) ?? [];
    assert.equal(
      documented.filter((flag) => !flags.includes(flag)),
      [],
      name,
    );
    for (const script of scripts) for (const word of [name, ...flags]) assert.match(script, word);
  }
});

test('it needs one known shell', () => {
  for (const args of [[], ['powershell'], ['bash', 'zsh']]) assert.is(run(['completion', ...args]).status, 2);
});

test.run();
