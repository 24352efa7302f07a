import { format, parse } from 'node:path';
import { writeYaml } from '../../base/yaml/write.js';
import { certificatesOf, generate, inspect, renew } from '../../credentials/index.js';
import { DAYS_EXPECTED, DEFAULT_DAYS, isDays } from '../../credentials/options.js';
import { applyRenewal } from '../apply-credentials.js';
import { CLUSTER_FLAGS, CLUSTER_FLAGS_HELP, withWaitTime } from '../cluster-flags.js';
import { choice, outputFlag, parseFlags, refuseOperands, type Syntax, UsageError } from '../command.js';
import { certificateList, deliver, readPemFiles } from '../credential-files.js';
import { listingAdvice } from '../fleet/choose.js';
import { jsonText, print, printNotice, printProblems, printReport } from '../output.js';
import { readValues } from '../read-values.js';
import { rotateAnchors } from '../rotation-files.js';
import { RESTART_FLAGS } from '../run-flags.js';
import { ALL_FLAG, VALUE_FLAGS, VALUE_FLAGS_HELP } from '../value-flags.js';

export const help = `Makes the certificates and keys that the values lack, lists them, or replaces them.

Usage: linkerd-render credentials [FLAGS] --out FILE
       linkerd-render credentials inspect [FLAGS] [-o text|json]
       linkerd-render credentials certificates [FLAGS]
       linkerd-render credentials renew [issuer|webhooks] [FLAGS] --ca-keys FILE --out FILE [--apply]
       linkerd-render credentials rotate [FLAGS] [--to FILE] --out DIR [--apply]

FILE holds only what the values lacked, so give it with -f after them. Git is told to ignore each file with a key.

  inspect       lists the certificates, and when they end
  certificates  prints them as values, without their keys
  renew         makes a new issuer and new webhook certificates, under the CAs that are in use
  rotate        replaces the trust anchor: writes DIR/step-1.yaml to step-3.yaml, to be applied one after another

  --out FILE            the values file to create, with mode 0600; - prints it
  --ca-keys FILE        PEM with the keys of existing CAs, to sign with; may be repeated
  --ca-keys-out FILE    where the keys of new CAs go (default: NAME.ca-keys.pem beside NAME.yaml, or DIR/ca-keys.pem)
  --to FILE             with rotate: PEM with the next anchor and its key, if it exists already; may be repeated
  --new-ca              with renew: put the webhooks' certificates under a new CA, as Helm's self-signed ones need
  --days N              how long the issuer and the webhook certificates last (default: ${DEFAULT_DAYS.days})
  --ca-days N           how long a new trust anchor or webhook CA lasts (default: ${DEFAULT_DAYS.caDays})
  --all                 with rotate: every cluster of linkerd-render.yaml; linked clusters take each step together
  --apply               with renew or rotate: also change the cluster, and leave one file that holds all the credentials.
                        If it is interrupted, run it again. It takes --yes, --wait, --at-once and -o json as apply does.

${CLUSTER_FLAGS_HELP}
${VALUE_FLAGS_HELP}
Examples:
  linkerd-render credentials -f prod.yaml --out credentials.yaml
  linkerd-render credentials -f credentials.yaml --set viz.enabled=true --ca-keys credentials.ca-keys.pem --out viz.yaml
  linkerd-render credentials inspect -f prod.yaml -f credentials.yaml
  linkerd-render credentials renew -f prod.yaml -f credentials.yaml --ca-keys credentials.ca-keys.pem --out renewed.yaml --apply
  linkerd-render credentials renew webhooks --new-ca -f prod.yaml -f credentials.yaml --out renewed.yaml --apply
  linkerd-render credentials rotate -f prod.yaml -f credentials.yaml --out rotation --apply
`;

const TEXT = { type: 'string' } as const;
const FILE = { ...TEXT, offer: 'files' } as const;
const FILES = { ...FILE, multiple: true } as const;
const NEW_CA_FLAGS = { 'ca-keys-out': FILE, 'ca-days': TEXT } as const;
const ISSUE_FLAGS = { ...VALUE_FLAGS, out: FILE, 'ca-keys': FILES, days: TEXT } as const;
const GENERATE_FLAGS = { ...ISSUE_FLAGS, ...NEW_CA_FLAGS } as const;
const APPLYING_FLAGS = { ...CLUSTER_FLAGS, ...RESTART_FLAGS, apply: { type: 'boolean' } } as const;
const RENEW_FLAGS = { ...ISSUE_FLAGS, ...APPLYING_FLAGS, 'new-ca': { type: 'boolean' }, 'ca-keys-out': FILE } as const;
const ROTATE_FLAGS = {
  ...VALUE_FLAGS,
  ...NEW_CA_FLAGS,
  ...APPLYING_FLAGS,
  ...ALL_FLAG,
  out: { ...TEXT, offer: 'folders' },
  to: FILES,
  days: TEXT,
} as const;
const INSPECT_FLAGS = { ...VALUE_FLAGS, output: outputFlag('text', 'json') } as const;
const KINDS = ['issuer', 'webhooks'] as const;

export const syntax: Syntax = {
  flags: GENERATE_FLAGS,
  actions: {
    inspect: { flags: INSPECT_FLAGS },
    certificates: { flags: VALUE_FLAGS },
    renew: { flags: RENEW_FLAGS, operands: KINDS },
    rotate: { flags: ROTATE_FLAGS },
  },
};

const refuseExtra = (operands: string[]): void => refuseOperands(operands, 'Values files are given with -f.');

function outOf(out: string | undefined): string {
  if (!out) throw new UsageError('--out FILE is needed, to say where the values go.');
  return out;
}

function daysOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!isDays(Number(text))) throw new UsageError(`${flag} takes ${DAYS_EXPECTED}, not ${text}.`);
  return Number(text);
}

const livesOf = (flags: { days?: string; 'ca-days'?: string }): { days?: number; caDays?: number } => ({
  days: daysOf('--days', flags.days),
  caDays: daysOf('--ca-days', flags['ca-days']),
});

const keysFileOf = (flags: { readonly 'ca-keys-out'?: string }, out: string): string =>
  flags['ca-keys-out'] ?? (out === '-' ? '-' : format({ ...parse(out), base: '', ext: '.ca-keys.pem' }));

function runGenerate(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, GENERATE_FLAGS);
  refuseExtra(positionals);
  const out = outOf(flags.out);
  const lives = livesOf(flags);
  const { layers, options } = readValues(flags);
  const generated = generate(layers, { ...options, ...lives, caKeys: readPemFiles(flags['ca-keys']) });
  deliver(generated, out, { file: keysFileOf(flags, out), text: generated.caKeys });
  if (flags.chosen) printNotice(listingAdvice(flags, out));
  return 0;
}

function runRotate(args: string[]): number | Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), ROTATE_FLAGS);
  refuseExtra(positionals);
  const { out } = flags;
  if (!out || out === '-') throw new UsageError('--out DIR is needed, to say where the three steps go.');
  return rotateAnchors(flags, out, { ...livesOf(flags), to: readPemFiles(flags.to) });
}

function runRenew(args: string[]): number | Promise<number> {
  const { values: flags, positionals } = parseFlags(withWaitTime(args), RENEW_FLAGS);
  const [kind, ...extra] = positionals;
  refuseExtra(extra);
  const only = kind === undefined ? kind : choice('renew', kind, KINDS);
  const [out, days, newCa] = [outOf(flags.out), daysOf('--days', flags.days), flags['new-ca']];
  if (!flags['ca-keys'] && !(newCa && only))
    throw new UsageError('--ca-keys FILE is needed: renewal signs with the CAs that are in use.');
  const given = readValues(flags);
  function write(): void {
    const renewed = renew(given.layers, {
      ...given.options,
      only,
      days,
      newCa,
      caKeys: readPemFiles(flags['ca-keys']),
    });
    const values = flags.apply ? renewed.credentials : renewed.values;
    deliver({ ...renewed, values }, out, { file: keysFileOf(flags, out), text: renewed.caKeys });
  }
  if (flags.apply) return applyRenewal(flags, given, out, write);
  write();
  if (flags.chosen) printNotice(listingAdvice(flags, out));
  return 0;
}

function runInspect(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, INSPECT_FLAGS);
  refuseExtra(positionals);
  const { layers, options } = readValues(flags);
  const inspection = inspect(layers, options);
  if (flags.output === 'json') print(jsonText(inspection));
  else printReport(certificateList(inspection));
  printProblems(inspection.problems.map((problem) => ({ ...problem, severity: 'warning' })));
  return 0;
}

function runCertificates(args: string[]): number {
  const { values: flags, positionals } = parseFlags(args, VALUE_FLAGS);
  refuseExtra(positionals);
  const { layers, options } = readValues(flags);
  print(writeYaml(certificatesOf(layers, options)));
  return 0;
}

const ACTIONS = { inspect: runInspect, renew: runRenew, rotate: runRotate, certificates: runCertificates };

export function run(args: string[]): number | Promise<number> {
  const [first = '-', ...rest] = args;
  if (first.startsWith('-')) return runGenerate(args);
  return ACTIONS[choice('credentials', first, ['inspect', 'renew', 'rotate', 'certificates'])](rest);
}
