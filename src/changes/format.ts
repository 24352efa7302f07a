import { groupBy } from '../base/groups.js';
import { HIDDEN, safeLine } from '../base/problems.js';
import { nameOf } from '../kubernetes/manifest.js';
import { valueNamedBy } from './drift.js';
import { type Addition, type Change, type FieldChange, firstFew, type Kept, type Plan } from './plan.js';

type Mark = '+' | '~' | '-' | '!';
type Line = readonly [indent: number, mark: Mark | '', text: string];

const MARKS = { add: '+', change: '~', delete: '-' } as const;
/** ANSI's green, yellow, red and cyan. Headings are bold. */
const COLOURS = { '+': 32, '~': 33, '-': 31, '!': 36, '': 1 } as const;
const LONGEST_VALUE = 120;
const CRD_FIELDS_SHOWN = 5;
const VALUES_NAMED = 8;

function quote(value: unknown, from = 0): string {
  const text = value === HIDDEN ? HIDDEN : JSON.stringify(value);
  return `${from > 0 ? '...' : ''}${text.slice(from, from + LONGEST_VALUE)}${text.length > from + LONGEST_VALUE ? '...' : ''}`;
}

/** Two long values are quoted from shortly before the place where they part. */
function bothQuoted(before: unknown, after: unknown): string {
  const [one = '', other = ''] = [before, after].map((value) => JSON.stringify(value));
  let parting = 0;
  while (parting < one.length && one[parting] === other[parting]) parting++;
  const from = parting > LONGEST_VALUE / 2 && Math.max(one.length, other.length) > LONGEST_VALUE ? parting - 20 : 0;
  return `${quote(before, from)} → ${quote(after, from)}`;
}

function fieldLine({ path, before, after }: FieldChange, indent = 6): Line {
  if (before === undefined) return [indent, '+', `${path}: ${quote(after)}`];
  if (after === undefined) return [indent, '-', `${path}: ${quote(before)}`];
  return [indent, '~', before === after ? `${path} differs` : `${path}: ${bothQuoted(before, after)}`];
}

function fieldLines({ object, fields: all }: Change): Line[] {
  // The plan has led with these.
  const fields = all.filter((field) => valueNamedBy(object, field) === undefined);
  const shown = object.kind === 'CustomResourceDefinition' ? fields.slice(0, CRD_FIELDS_SHOWN) : fields;
  const more: Line = [6, '~', `and ${fields.length - shown.length} more, which -o json lists`];
  return [...shown.map((field) => fieldLine(field)), ...(shown.length < fields.length ? [more] : [])];
}

const isOnlyLabelled = ({ action, fields, restarts }: Change): boolean =>
  action === 'change' && !restarts && fields.every(({ path }) => path.startsWith('metadata.'));

/** Objects whose labels and annotations alone change, and change alike, share their lines. */
function changeLines(changes: readonly Change[]): Line[] {
  const groups = groupBy(changes, (change) => (isOnlyLabelled(change) ? JSON.stringify(change.fields) : change));
  return [...groups.values()].flatMap(([change, ...alike]): Line[] => {
    if (isOnlyLabelled(change) && change.fields.length === 0) return [];
    const others = alike.length > 0 ? ` and ${alike.length} more` : '';
    const purpose = change.restartsToRead ? ` to read ${change.restartsToRead.join(' and ')}` : '';
    return [
      [2, MARKS[change.action], nameOf(change.object) + others + (change.restarts ? ` (restarts${purpose})` : '')],
      ...fieldLines(change),
    ];
  });
}

const additionLine = ({ object, path, value, addedBy }: Addition): Line => [
  2,
  '!',
  `${nameOf(object)} keeps ${path}, which ${addedBy} added: ${quote(value)}`,
];

const keptLine = ({ object, reason }: Kept): Line => [2, '!', `${nameOf(object)} is kept, as it ${reason}`];

function summary({ changes, meshRestart }: Plan): string[] {
  if (changes.length === 0) return ['No changes.'];
  const counts = Object.keys(MARKS).map(
    (action) => `${changes.filter((change) => change.action === action).length} to ${action}`,
  );
  const restarting = changes.filter(({ restarts }) => restarts).map(({ object }) => nameOf(object));
  const named = firstFew(meshRestart, VALUES_NAMED);
  const restarts = [
    restarting.length > 0 ? `These restart: ${restarting.join(', ')}.` : 'No workload restarts.',
    named ? `Meshed pods must be restarted to get these values: ${named}.` : 'Meshed pods need no restart.',
  ];
  const unlisted = changes.filter((change) => isOnlyLabelled(change) && change.fields.length === 0).length;
  const installers = [...new Set(changes.flatMap(({ takenFrom }) => takenFrom))].join(' and ');
  return [
    `${counts.join(', ')}.`,
    ...(unlisted > 0
      ? [
          `${unlisted} of these ${unlisted === 1 ? 'differs' : 'differ'} only in version labels, wording, order or who applied them.`,
        ]
      : []),
    ...(installers ? [`Objects are taken over from ${installers}.`] : []),
    ...(changes.some(({ action }) => action === 'change') ? restarts : []),
  ];
}

/** Such as `context prod (https://10.0.0.1:6443)`. */
export const targetText = ({ context, server }: NonNullable<Plan['target']>): string =>
  context ? `context ${context} (${server})` : server;

function printed([indent, mark, text]: Line, colour = false): string {
  const line = `${mark && `${mark} `}${safeLine(text)}`;
  return ' '.repeat(indent) + (colour ? `\x1b[${COLOURS[mark]}m${line}\x1b[0m` : line);
}

export const formatFields = (fields: readonly FieldChange[]): string[] =>
  fields.map((field) => printed(fieldLine(field, 2)));

/** A plan as the command line prints it, without its obstacles and warnings. */
export function formatPlan(plan: Plan, { colour = false }: { readonly colour?: boolean } = {}): string {
  const stages = new Set([...plan.changes, ...plan.kept, ...plan.additions].map(({ stage }) => stage));
  const ofStages = [...stages].map((name): Line[] => {
    const isHere = ({ stage }: { stage: string }): boolean => stage === name;
    return [
      [0, '', name],
      ...changeLines(plan.changes.filter(isHere)),
      ...plan.kept.filter(isHere).map(keptLine),
      ...plan.additions.filter(isHere).map(additionLine),
    ];
  });
  const ofValues: Line[] = [[0, '', 'values'], ...plan.values.map((value) => fieldLine(value, 2))];
  return [
    ...(plan.target ? [[safeLine(`Plan for ${targetText(plan.target)}`)]] : []),
    ...[ofValues, ...ofStages]
      .filter(({ length }) => length > 1)
      .map((lines) => lines.map((line) => printed(line, colour))),
    summary(plan).map(safeLine),
  ]
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}
