import { parseArgs, type ParseArgsConfig } from 'node:util';
import { didYouMean, InputError, type Problem, refusal } from '../base/problems.js';
import { findFleet } from '../node/find-fleet.js';
import { type ChoosingFlags, withCluster } from './fleet/choose.js';
import { jsonText, print, printFailure, printNotice, printProblems, printWrongUsage } from './output.js';
import { UsageError } from './usage-error.js';
import type { FleetFlags } from './value-flags.js';

export { UsageError };

/** What a shell may offer for an argument. */
export type Offer = 'files' | 'folders' | 'stages' | 'extensions';

type Flag = NonNullable<ParseArgsConfig['options']>[string] & {
  /** Any other value is refused. */
  readonly choices?: readonly [string, ...string[]];
  readonly offer?: Offer | readonly string[];
};

export type Flags = Readonly<Record<string, Flag>>;

/** What shell completion is made from. */
export interface Syntax {
  /** The table that the command gives to `parseFlags`. */
  readonly flags: Flags;
  readonly operands?: Offer | readonly string[];
  /** First words that bring a syntax of their own, as in `credentials renew`. */
  readonly actions?: Readonly<Record<string, Syntax>>;
}

/** What each module in commands/ exports. */
export interface Command {
  readonly help: string;
  readonly syntax: Syntax;
  /** The exit code for any failure, where 1 means something else. */
  readonly failureCode?: number;
  /** Gives the exit code. Refused input is an InputError, and wrong usage a UsageError. */
  run(args: string[]): number | Promise<number>;
}

type Chosen<F extends Flags> = {
  [Name in keyof F as F[Name] extends { choices: unknown } ? Name : never]?: NonNullable<F[Name]['choices']>[number];
};
type Given<F extends Flags> = ReturnType<typeof parseArgs<{ options: F; allowPositionals: true }>>['values'] &
  Chosen<F>;

interface Parsed<F extends Flags> {
  readonly values: Given<F> & FleetFlags<Given<F>>;
  readonly positionals: string[];
}

/** Flags of Helm, kubectl and Linkerd's CLI, with what stands for each here. */
const EQUIVALENTS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(['n', 'namespace', 'L', 'linkerd-namespace'].map((name) => [name, '--set namespace=NAME'])),
  ha: '--preset ha',
  timeout: '--wait TIME',
  'output-dir': '--out DIR',
  version: '--set linkerdVersion=TAG',
  registry: '--set imageRegistry=HOST/PATH',
  'linkerd-cni-enabled': '--set cniEnabled=true',
  'cluster-domain': '--set clusterDomain=DOMAIN',
  'identity-trust-domain': '--set identityTrustDomain=DOMAIN',
  'identity-trust-anchors-file': '--set-file identityTrustAnchorsPEM=FILE',
  'identity-issuer-certificate-file': '--set-file identity.issuer.tls.crtPEM=FILE',
  'identity-issuer-key-file': '--set-file identity.issuer.tls.keyPEM=FILE',
  ingress: '--annotation inject=ingress',
  'enable-debug-sidecar': '--annotation enable-debug-sidecar=true',
  'opaque-ports': '--annotation opaque-ports=PORTS',
  'skip-inbound-ports': '--annotation skip-inbound-ports=PORTS',
  'skip-outbound-ports': '--annotation skip-outbound-ports=PORTS',
};

/** What to write for another tool's flag, if a command with these flags can do the same. */
function equivalentOf(name: string, flags: readonly string[]): string | undefined {
  const equivalent = Object.hasOwn(EQUIVALENTS, name) ? EQUIVALENTS[name] : undefined;
  return flags.some((flag) => equivalent?.startsWith(`--${flag} `)) ? equivalent : undefined;
}

/** Without a linkerd-render.yaml, this loads nothing. */
function inFleet(flags: ChoosingFlags, options: Flags): object {
  const isAsked = flags.all || flags.cluster !== undefined;
  // A command that takes no values, and is told its context, has no use for the file.
  const isUnbound = flags['no-fleet'] || (!options.values && flags.context !== undefined);
  if (isUnbound && !isAsked) return flags;
  const file = findFleet();
  return file === undefined && !isAsked ? flags : withCluster(flags, file, (flag) => flag in options);
}

/**
 * The flags of a command that takes --cluster are completed from linkerd-render.yaml, unless `isForCluster` says that
 * this run needs neither values nor a cluster.
 */
export function parseFlags<const F extends Flags>(
  given: string[],
  options: F,
  isForCluster: (flags: Given<F>) => boolean = () => true,
): Parsed<F> {
  // kubectl and Helm take -o=json, where Node would keep the = as part of the value.
  const args = given.flatMap((arg) => /^(-[a-z])=(.*)$/s.exec(arg)?.slice(1) ?? [arg]);
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(options, name)) {
      const equivalent = equivalentOf(name, Object.keys(options));
      const hint = equivalent ? ` Use ${equivalent}.` : didYouMean(name, Object.keys(options), '--');
      throw new UsageError(`${rawName} is not a known flag.${hint}`);
    }
    if (options[name]?.type === 'boolean') {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value. Give it alone, or leave it out.`);
    } else if (value === undefined || (!inlineValue && /^-./s.test(value))) {
      const hint = value === undefined ? '' : ` For one that starts with a dash, write --${name}=VALUE.`;
      throw new UsageError(`${rawName} needs a value.${hint}`);
    } else if (options[name]?.choices) choice(rawName, value, options[name].choices);
  }
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const usesFleet = options.cluster && isForCluster(values as Given<F>);
  return { values: usesFleet ? inFleet(values, options) : values, positionals } as Parsed<F>;
}

/** A flag's value, which must be one of `choices`. The first is the default. */
export function choice<const C extends readonly [string, ...string[]]>(
  flag: string,
  value: string | undefined,
  choices: C,
): C[number] {
  if (value === undefined || choices.includes(value)) return value ?? choices[0];
  throw new UsageError(`${flag} takes ${choices.join(' or ')}, not ${value}.${didYouMean(value, choices)}`);
}

/** To name no stage or namespace is to mean all of them. */
export const namedOrAll = <Names extends readonly string[]>(names: Names): Names | undefined =>
  names.length > 0 ? names : undefined;

export function refuseOperands([first]: readonly string[], advice?: string): void {
  if (first !== undefined) throw new UsageError(`${first} is not expected here.${advice ? ` ${advice}` : ''}`);
}

/** `-o FORMAT`. The first format is the default. */
export const outputFlag = <const C extends readonly [string, ...string[]]>(
  ...choices: C
): { type: 'string'; short: 'o'; choices: C; default: string } => ({
  type: 'string',
  short: 'o',
  choices,
  default: choices[0],
});

/** Says why a command failed, and gives the exit code. With `asJson`, standard output gets what that makes of the problems. */
export function reportFailure(error: unknown, command: string, asJson?: (problems: Problem[]) => unknown): number {
  const { name, message } = error instanceof Error ? error : new Error(String(error));
  // By name, so that no other command loads the class.
  const isClusters = name === 'ClusterError';
  const code = isClusters ? 'cluster' : error instanceof UsageError ? 'invalid-option' : 'invalid-input';
  const problems = error instanceof InputError ? error.problems : refusal(message, { code }).problems;
  if (asJson) print(jsonText(asJson(problems)));
  if (error instanceof UsageError) return printWrongUsage(message, command);
  if (error instanceof InputError) printProblems(problems);
  else if (isClusters) printNotice(`${message}\n`);
  else printFailure(error);
  return 1;
}
