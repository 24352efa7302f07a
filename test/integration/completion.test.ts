// Presses Tab in the real shells. zsh's zpty module gives bash and zsh their terminal.
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { tool } from '../kustomize/tools.js';
import { folderWith } from '../support/command-line.js';

/** What is typed, and what one Tab makes of its last word. */
const CASES = {
  rend: 'render',
  '--vers': '--version',
  'help unins': 'uninstall',
  'render --sync': '--sync-waves',
  'render crds viz-act': 'viz-activation',
  'render --secrets on': 'only',
  'validate --secrets on': 'on',
  'render --secrets=om': '--secrets=omit',
  'render -o j': 'json',
  'render --preset ha --preset ce': 'cert-manager',
  'render -f prod': 'prod.yaml',
  'render --out pro': 'project/',
  'render --set pro': 'pro',
  'render prod': 'prod',
  'inject --quiet prod': 'prod.yaml',
  'check pr': 'pre',
  'check pre comp': 'components',
  'credentials ren': 'renew',
  'credentials renew iss': 'issuer',
  'credentials inspect --ou': '--output',
  'credentials --days 1 ren': 'ren',
  'uninstall jae': 'jaeger',
  'completion f': 'fish',
};
const LINES = Object.keys(CASES).map((line) => `linkerd-render ${line}`);
const FILES = { 'prod.yaml': '', 'project/a': '' };

/** Ctrl-A then turns each completed line into a command that logs it. */
const TYPIST = `zmodload zsh/zpty
export TERM=xterm HOME=$PWD PS1='> '
zpty shell $1
zpty -w shell $2
shift 2
for line; do
  zpty -w shell "$line"$'\\t\\C-a'">> log echo "
  zpty -w shell 'echo logged-$((1+1))'
  zpty -r shell seen '*logged-2*'
done
zpty -d shell
cat log`;

const lastWord = (line) =>
  line
    .trim()
    .split(' ')
    .at(-1)
    .replace(/^(--output)=$/, '$1');

function assertCompletes(shell, setUp) {
  const lines = tool(folderWith(FILES), 'zsh', '-fc', TYPIST, 'zsh', shell, setUp, ...LINES)
    .trimEnd()
    .split('\n');
  assert.equal(lines.map(lastWord), Object.values(CASES));
}

test('bash', () => assertCompletes('bash --norc -i', 'eval "$(linkerd-render completion bash)"'));

const COMPINIT = 'bindkey -e; unsetopt auto_remove_slash; autoload compinit; compinit -uD';

test('zsh, sourced', () => assertCompletes('zsh -fi', `${COMPINIT}; eval "$(linkerd-render completion zsh)"`));

test('zsh, from fpath', () =>
  assertCompletes('zsh -fi', `linkerd-render completion zsh > _linkerd-render; fpath+=$PWD; ${COMPINIT}`));

test('fish', () => {
  const script = `linkerd-render completion fish | source
    for line in $argv
      set -l word (string split ' ' -- $line)[-1]
      set -l offered (complete -C $line | string split -f1 \\t | string match -- "$word*")
      if set -q offered[1]; echo $offered; else; echo $word; end
    end`;
  const folder = folderWith(FILES);
  const output = tool(folder, 'env', `HOME=${folder}`, 'fish', '--no-config', '-c', script, ...LINES);
  assert.equal(output.trimEnd().split('\n'), Object.values(CASES));
});

test.run();
