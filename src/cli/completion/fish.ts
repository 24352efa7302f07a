import { actionPaths, type Candidates, type Context, type FlagCompletion } from './contexts.js';

const quoted = (text: string): string => `'${text.replace(/['\\]/g, '\\$&')}'`;

const offering = ({ words, paths }: Candidates): string =>
  paths === 'files' ? '-F' : `-f -a ${quoted(paths ? '(__fish_complete_directories)' : words.join(' '))}`;

const flagOptions = ({ name, short, summary, value }: FlagCompletion): string =>
  `-l ${name}${short ? ` -s ${short}` : ''}${value ? ` -r ${offering(value)}` : ''} -d ${quoted(summary)}`;

function rules({ path, flags, next, operands }: Context): string[] {
  const isHere = `-n "__linkerd_render_at '${path}'"`;
  const isNext = `-n "__linkerd_render_follows '${path}'"`;
  return [
    ...next.map(({ word, summary }) => `${isNext} -a ${word} -d ${quoted(summary)}`),
    `${isHere} ${offering(operands)}`,
    ...flags.map((flag) => `${isHere} ${flagOptions(flag)}`),
  ].map((options) => `complete -c linkerd-render ${options}\n`);
}

export const fishScript = (contexts: readonly Context[]): string => `function __linkerd_render_at -a path
    set -l words (commandline -opc)
    if contains -- "$words[2..3]" ${actionPaths(contexts).map(quoted).join(' ')}
        test "$words[2..3]" = "$path"
    else
        test "$words[2]" = "$path"
    end
end

function __linkerd_render_follows -a path
    set -l words (commandline -opc)
    set -e words[1]
    test "$words" = "$path"
end

complete -c linkerd-render -e
${contexts.flatMap(rules).join('')}`;
