import { refusal } from '../../base/problems.js';
import { type Image, images } from '../../render/stages/images.js';
import { namedOrAll, outputFlag, parseFlags, type Syntax } from '../command.js';
import { forAll, type Verdict } from '../fleet/all.js';
import { jsonText, print, printNotice, printProblems } from '../output.js';
import { readValues } from '../read-values.js';
import { ALL_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Lists every image that the install runs or injects, one on each line. Needs no credentials.

Usage: linkerd-render images [STAGE...] [FLAGS]

  --all                   those of every cluster of linkerd-render.yaml, each image once
  --sources               print "SOURCE MIRROR" for each image that imageRegistry moves
  -o, --output FORMAT     text (default), or json for a list of {image, source}

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render images --set cniEnabled=true,viz.enabled=true
  linkerd-render images --sources --set imageRegistry=registry.example/linkerd | xargs -n 2 crane copy
`;

const FLAGS = {
  ...VALUE_FLAGS,
  ...ALL_FLAG,
  sources: { type: 'boolean' },
  output: outputFlag('text', 'json'),
} as const;

export const syntax: Syntax = { flags: FLAGS, operands: 'stages' };

function onlyMoved(listed: Image[]): Image[] {
  const moved = listed.filter(({ source }) => source !== undefined);
  if (moved.length === 0 && listed.length > 0) {
    throw refusal(
      'No image is moved, so none has a source. Set imageRegistry to your mirror, and leave the images unset.',
    );
  }
  for (const { image, source } of listed) {
    if (source === undefined) printNotice(`${image} is left out: imageRegistry does not move it.\n`);
  }
  return moved;
}

export function run(args: string[]): number | Promise<number> {
  const { values: given, positionals } = parseFlags(args, FLAGS);
  const { eachCluster, sources } = given;
  const isJson = given.output === 'json';
  const printed = new Set<string>();
  function list(flags: typeof given): Verdict {
    const { layers, options } = readValues(flags);
    const result = images(layers, { ...options, stages: namedOrAll(positionals) });
    printProblems(result.warnings);
    const listed = sources ? onlyMoved(result.images) : result.images;
    const lines = new Set(listed.map(({ image, source }) => (sources ? `${source} ${image}\n` : `${image}\n`)));
    print(isJson ? jsonText(listed) : [...lines].filter((line) => !printed.has(line)).join(''));
    for (const line of lines) printed.add(line);
    return [0, `${lines.size} ${lines.size === 1 ? 'image' : 'images'}`];
  }
  return eachCluster ? forAll(eachCluster, list, { command: 'images', isJson }) : list(given)[0];
}
