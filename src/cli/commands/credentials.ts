import { format, parse, resolve } from 'node:path';
import { readCaKeys } from '../../credentials/ca-keys.js';
import { certificatesOf, generate, type Issued, inspect, renew } from '../../credentials/index.js';
import { DAYS_EXPECTED, DEFAULT_DAYS, isDays } from '../../credentials/term.js';
import { LIMITS } from '../../limits.js';
import { createPrivateFiles } from '../../node/create-private-files.js';
import { displayName } from '../../node/read-text.js';
import { canonicalPem } from '../../pki/pem.js';
import { writeYaml } from '../../yaml/write.js';
import { certificateList } from '../certificate-list.js';
import { choice, parseFlags, UsageError } from '../command.js';
import { readInput } from '../input.js';
import { jsonText, print, printNotice, printProblems, printWhole } from '../output.js';
import { readValues } from '../read-values.js';
import { VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Makes the certificates and keys that the values lack, lists them, or renews them.

Usage: linkerd-render credentials [FLAGS] --out FILE
       linkerd-render credentials inspect [FLAGS] [-o text|json]
       linkerd-render credentials certificates [FLAGS]
       linkerd-render credentials renew [issuer|webhooks] [FLAGS] --ca-keys FILE --out FILE

FILE holds only what is new: layer it after the values that it was made for. Renewal keeps the trust anchor and the
webhook CA, so only the components stages change. certificates prints the values' certificates without their keys.

  --out FILE            the values file to create, with mode 0600; - prints it
  --ca-keys FILE        PEM with the keys of existing CAs, to sign with; may be repeated
  --ca-keys-out FILE    where the keys of new CAs go (default: NAME.ca-keys.pem, beside NAME.yaml)
  --days N              the life of the issuer and the webhook certificates (default: ${DEFAULT_DAYS.days})
  --ca-days N           the life of a new trust anchor or webhook CA (default: ${DEFAULT_DAYS.caDays})

${VALUE_FLAGS_HELP}
Examples:
  linkerd-render credentials -f prod.yaml --out credentials.yaml
  linkerd-render credentials -f credentials.yaml --set viz.enabled=true --ca-keys credentials.ca-keys.pem --out viz.yaml
  linkerd-render credentials inspect -f prod.yaml -f credentials.yaml
  linkerd-render credentials renew -f prod.yaml -f credentials.yaml --ca-keys credentials.ca-keys.pem --out renewed.yaml
`;

const ISSUE_FLAGS = {
  ...VALUE_FLAGS,
  out: { type: 'string' },
  'ca-keys': { type: 'string', multiple: true },
  days: { type: 'string' },
} as const;
const GENERATE_FLAGS = { ...ISSUE_FLAGS, 'ca-keys-out': { type: 'string' }, 'ca-days': { type: 'string' } } as const;
const INSPECT_FLAGS = { ...VALUE_FLAGS, output: { type: 'string', short: 'o' } } as const;

const SECRECY = '# Private keys: keep this file out of version control.\n';

function refuseExtra([extra]: string[]): void {
  if (extra !== undefined) throw new UsageError(`${extra} is not expected here. Values files are given with -f.`);
}

function outOf(out: string | undefined): string {
  if (!out) throw new UsageError('--out FILE is needed, to say where the values go.');
  return out;
}

function daysOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!isDays(Number(text))) throw new UsageError(`${flag} takes ${DAYS_EXPECTED}, not ${text}.`);
  return Number(text);
}

/** Each file is judged by itself, so that a message can name it. */
const caKeysIn = (files: string[] | undefined): string | undefined =>
  files
    ?.map((file) => {
      const pem = canonicalPem(readInput(file, LIMITS.valuesCharacters));
      readCaKeys(pem, displayName(file));
      return pem;
    })
    .join('');

/** The CA keys go first: values without them could never be renewed. */
function deliver({ values, made, warnings }: Issued, out: string, caKeys?: { file: string; text: string }): void {
  const body = writeYaml(values);
  const text = `${body.includes('PRIVATE KEY') ? SECRECY : ''}# Layer this file after the values that it was made for.\n${body}`;
  const keyFiles = caKeys ? [caKeys] : [];
  if (out === '-') createPrivateFiles(keyFiles, () => printWhole(text));
  else createPrivateFiles([...keyFiles, { file: out, text }]);
  printProblems(warnings);
  const held = made.length > 0 ? `:\n  ${made.join('\n  ')}` : ', which is empty: the values lack no credentials.';
  printNotice(`Wrote ${out === '-' ? 'standard output' : out}${held}\n`);
  if (caKeys) printNotice(`Wrote ${caKeys.file}, with the CA keys. Move it offline: only renewal needs it.\n`);
}

function runGenerate(args: string[]): void {
  const { values: flags, positionals } = parseFlags(args, GENERATE_FLAGS);
  refuseExtra(positionals);
  const out = outOf(flags.out);
  const file = flags['ca-keys-out'] ?? (out === '-' ? '-' : format({ ...parse(out), base: '', ext: '.ca-keys.pem' }));
  const lives = { days: daysOf('--days', flags.days), caDays: daysOf('--ca-days', flags['ca-days']) };
  const { layers, options } = readValues(flags);
  const generated = generate(layers, { ...options, ...lives, caKeys: caKeysIn(flags['ca-keys']) });
  if (generated.caKeys === '') return deliver(generated, out);
  if (file === '' || file === '-' || resolve(file) === resolve(out)) {
    throw new UsageError('The keys of the new CAs need a file of their own. Name it with --ca-keys-out FILE.');
  }
  deliver(generated, out, { file, text: generated.caKeys });
}

function runRenew(args: string[]): void {
  const { values: flags, positionals } = parseFlags(args, ISSUE_FLAGS);
  const [kind, ...extra] = positionals;
  refuseExtra(extra);
  const only = kind === undefined ? kind : choice('renew', kind, ['issuer', 'webhooks']);
  const [out, days] = [outOf(flags.out), daysOf('--days', flags.days)];
  if (!flags['ca-keys']) throw new UsageError('--ca-keys FILE is needed: renewal signs with the CAs that are in use.');
  const { layers, options } = readValues(flags);
  deliver(renew(layers, { ...options, only, days, caKeys: caKeysIn(flags['ca-keys']) }), out);
}

function runInspect(args: string[]): void {
  const { values: flags, positionals } = parseFlags(args, INSPECT_FLAGS);
  refuseExtra(positionals);
  const output = choice('-o', flags.output, ['text', 'json']);
  const { layers, options } = readValues(flags);
  const inspection = inspect(layers, options);
  print(output === 'json' ? jsonText(inspection) : certificateList(inspection));
  printProblems(inspection.problems.map((problem) => ({ ...problem, severity: 'warning' })));
}

function runCertificates(args: string[]): void {
  const { values: flags, positionals } = parseFlags(args, VALUE_FLAGS);
  refuseExtra(positionals);
  const { layers, options } = readValues(flags);
  print(writeYaml(certificatesOf(layers, options)));
}

const ACTIONS = { inspect: runInspect, renew: runRenew, certificates: runCertificates };

export function run(args: string[]): number {
  const [first = '-', ...rest] = args;
  if (first.startsWith('-')) runGenerate(args);
  else ACTIONS[choice('credentials', first, ['inspect', 'renew', 'certificates'])](rest);
  return 0;
}
