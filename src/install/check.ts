import type { Extension } from '../charts/chart.js';
import { CONTROL_PLANE, EXTENSIONS } from '../generated/charts.js';
import { InputError, isError, type Problem, refusal, refuseErrors } from '../problems.js';
import { type PlannedStage, selectStages } from './stage-plan.js';
import type { Tree } from '../tree.js';
import { idleChartFiles } from './chart-files.js';
import { overProvided, providedLayers, reportedFaults } from './chart-hooks.js';
import { anchorFaults, issuerFaults, webhookFaults } from './credential-faults.js';
import { crossCheck } from '../linkerd/control-plane/rules.js';
import { type Fault, firstAtEachPath } from '../values/fault.js';
import type { Install, Webhook } from '../charts/install.js';
import { resolveInstall } from './resolve.js';
import { kubeVersionFaults } from './kube-version.js';
import { mergeLayers } from '../values/layers/merge.js';
import { locateAll } from '../values/layers/origin.js';
import { takeRetiredKeys } from './retired.js';
import { missingSecrets } from '../values/schema/rules.js';
import { trustFaults } from './webhooks.js';

export interface ValidateOptions<Name extends string = string> {
  /** Stages, extensions, `core` or `all`. Only the credentials that these need are asked for. Default: all. */
  readonly stages?: readonly string[];
  /** The cluster's version, to be checked against each chart's range. */
  readonly kubeVersion?: string;
  /** The time at which certificates must be valid. Without it, dates are not checked. */
  readonly now?: Date;
  /** Third parties' extensions, from `loadExtension`. Each is rendered if its values say `enabled: true`. */
  readonly extensions?: readonly Extension<Name>[];
  /** `omit` leaves out the Secrets that hold data, and so needs no private key. Default: `include`. */
  readonly secrets?: 'include' | 'omit';
}

interface CheckOptions extends ValidateOptions {
  /** For writing a proxy, which holds the trust anchors whatever the stages. */
  readonly needsTrustAnchors?: boolean;
  /** False where only the shape of the install matters. */
  readonly needsCredentials?: boolean;
}

export interface CheckedValues extends Install {
  readonly stages: readonly PlannedStage[];
  /** Of every enabled chart. */
  readonly webhooks: readonly Webhook[];
  readonly warnings: Problem[];
}

function allExtensions(thirdParty: readonly Extension[]): Extension[] {
  const extensions = [...EXTENSIONS, ...thirdParty];
  for (const { name } of thirdParty) {
    const isTaken =
      /^(cni|core|all|crds|config|components|activation|forwarding|global)$/.test(name) ||
      Object.hasOwn(CONTROL_PLANE.values().schema.properties ?? {}, name);
    if (isTaken || extensions.filter((other) => other.name === name).length > 1) {
      throw refusal(`An extension cannot be named ${name}, as that name is taken.`);
    }
  }
  return extensions;
}

/** A stage needs only the credentials that it holds or trusts. */
function credentialFaults(
  install: Install,
  stages: readonly PlannedStage[],
  { now, secrets, needsTrustAnchors = false }: CheckOptions,
): Fault[] {
  const { values } = install;
  const hasComponents = stages.some(({ name }) => name === 'components');
  const ofCharts = install.parts.flatMap((part) => {
    const own = stages.filter((stage) => stage.part === part && stage.name !== 'crds');
    const needs = {
      key: secrets !== 'omit' && own.some(({ folder }) => folder === 'components'),
      trust: own.some(({ folder }) => folder !== 'components'),
    };
    const withSecrets = secrets === 'omit' ? [] : own.map(({ folder }) => folder);
    return [
      ...part.webhooks.flatMap((webhook) => [
        ...trustFaults(webhook),
        ...(own.length > 0 ? webhookFaults(webhook, needs, now, Boolean(values.identity.issuer.tls.crtPEM)) : []),
      ]),
      ...missingSecrets(part.chart.values().schema, part.values, part.prefix, withSecrets),
    ];
  });
  return [
    ...(hasComponents || needsTrustAnchors
      ? anchorFaults(values, needsTrustAnchors || !values.identity.externalCA, now)
      : []),
    ...(hasComponents ? issuerFaults(values, secrets !== 'omit', now) : []),
    ...ofCharts,
  ];
}

/** An extension's templates may trip over a value that is already refused, and that must not hide the refusal. */
function unlessMisled<T>(faults: readonly Fault[], consult: () => T[]): T[] {
  try {
    return consult();
  } catch (thrown) {
    if (thrown instanceof InputError && faults.some(isError)) return [];
    throw thrown;
  }
}

/** Resolves the values, and again if an extension provides any. */
function resolveWithProvided(
  given: Tree,
  extensions: readonly Extension[],
): ReturnType<typeof resolveInstall> & { provided: Tree[] } {
  const first = resolveInstall(given, extensions);
  const provided = unlessMisled(first.faults, () => providedLayers(first.install));
  return { ...(provided.length > 0 ? resolveInstall(overProvided(given, provided), extensions) : first), provided };
}

/** Merges, resolves and checks the values. Throws an InputError that holds every problem, if any is an error. */
export function checkValues(values: unknown, options: CheckOptions = {}): CheckedValues {
  const layers: readonly unknown[] = Array.isArray(values) ? values : [values];
  const extensions = allExtensions(options.extensions ?? []);
  const given = mergeLayers(layers);
  const retired = takeRetiredKeys(given, CONTROL_PLANE.values().schema);
  const { install, faults, provided } = resolveWithProvided(given, extensions);
  const { stages, problems } = selectStages(install, extensions, options.stages);
  const inCombination = [
    ...crossCheck(install.values),
    ...unlessMisled(faults, () => reportedFaults(install)),
    ...credentialFaults(install, options.needsCredentials === false ? [] : stages, options),
    ...kubeVersionFaults(options.kubeVersion, install),
  ];
  const warnings = refuseErrors([
    ...problems,
    ...locateAll(firstAtEachPath([...retired, ...faults], inCombination), [...provided, ...layers]),
    ...idleChartFiles(layers, given, install, extensions),
  ]);
  return { ...install, stages, webhooks: install.parts.flatMap((part) => part.webhooks), warnings };
}
