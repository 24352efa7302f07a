import { didYouMean, InputError, type Problem, refusal } from './problems.js';
import { type Tree, valueAt } from './tree.js';

/** What a field must be, and the test for it. */
export type Form = readonly [expected: string, accepts: (value: unknown) => boolean];

/** A form for every field of `Fields`, so that a new option cannot go unchecked. */
export type Forms<Fields> = Readonly<Record<keyof Fields, Form>>;

export const isText = (value: unknown): boolean => typeof value === 'string';

/** A Map or a Promise is an object too, but would be read as an empty one. */
const isPlain = (value: unknown): value is Tree => Object.prototype.toString.call(value) === '[object Object]';

export const oneOf = (...choices: unknown[]): Form => [choices.join(' or '), (value) => choices.includes(value)];

export const listOf = (expected: string, accepts: Form[1]): Form => [
  `a list of ${expected}`,
  (value) => Array.isArray(value) && value.every(accepts),
];

export const mapOf = (expected: string, accepts: Form[1] = () => true): Form => [
  `a map of ${expected}`,
  (value) => isPlain(value) && Object.values(value).every(accepts),
];

export const LAYERS: Form = ['a map of values, or a list of them', (value) => typeof value === 'object'];

/** The fields that are unknown, or not of their form. No value is quoted, as any may be a private key. */
export function fieldProblems(fields: Tree, forms: Forms<Tree>, parent: string, noun: string): Problem[] {
  return Object.entries(fields).flatMap(([key, value]): Problem[] => {
    const form = valueAt(forms, [key]) as Form | undefined;
    if (form && (value === undefined || form[1](value))) return [];
    const known = Object.keys(forms);
    const path = `${parent}.${key}`;
    const message = form
      ? `${path} must be ${form[0]}.`
      : `${path} is not a known ${noun}.${didYouMean(key, known) || ` Choose from ${known.join(', ')}.`}`;
    return [{ severity: 'error', code: 'invalid-option', path, message }];
  });
}

/** Refuses the options that a caller with no type checker got wrong. */
export function checkOptions(options: unknown, forms: Forms<Tree>): void {
  if (!isPlain(options)) throw refusal(`The options must be an object, with any of ${Object.keys(forms).join(', ')}.`);
  const problems = fieldProblems(options, forms, 'options', 'option');
  if (problems.length > 0) throw new InputError(problems);
}
