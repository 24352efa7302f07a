import { type Chart, EXTENSION_STAGES, type Extension } from '../charts/chart.js';
import { CNI, CONFIG, CONTROL_PLANE, CRDS } from '../generated/charts.js';
import type { Problem } from '../problems.js';
import { didYouMean } from '../suggest.js';
import type { Install, Part } from '../charts/install.js';

export type Role = 'cluster-admin' | 'namespace-admin';

interface StageSlot {
  readonly name: string;
  /** `core`, or an extension's name: the selector that takes this stage with its siblings. */
  readonly group: string;
  readonly chart: Chart;
  /** The folder of the chart's templates/ that it is rendered from. */
  readonly folder: string;
}

export interface PlannedStage extends StageSlot {
  readonly appliedBy: Role;
  /** Its place among all possible stages, which enabling another never changes. */
  readonly position: number;
  /** The chart whose values it reads. */
  readonly part: Part;
}

const CORE_SLOTS: readonly StageSlot[] = Object.entries({
  crds: CRDS,
  config: CONFIG,
  cni: CNI,
  components: CONTROL_PLANE,
  activation: CONFIG,
}).map(([name, chart]) => ({ name, group: 'core', chart, folder: name }));

const slotsOf = (chart: Extension): StageSlot[] =>
  EXTENSION_STAGES.map((folder) => ({ name: `${chart.name}-${folder}`, group: chart.name, chart, folder }));

export const selects = (selector: string, { name, group }: Pick<StageSlot, 'name' | 'group'>): boolean =>
  [name, group, 'all'].includes(selector === 'forwarding' ? 'cni' : selector);

function selectorProblem(selector: string, slots: StageSlot[]): Problem {
  const slot = slots.find((one) => selects(selector, one));
  const known = [...new Set([...slots.flatMap(({ name, group }) => [name, group]), 'all'])];
  const hint = /\.(ya?ml|json)$/.test(selector)
    ? ' To give a values file, put -f before it.'
    : didYouMean(selector, known) || ` Choose from ${known.join(', ')}.`;
  const message = slot
    ? `${selector} is not part of this install. Set ${slot.chart === CNI ? 'cniEnabled' : `${slot.group}.enabled`}: true.`
    : `${selector} is not a stage.${hint}`;
  return { severity: 'error', code: 'invalid-option', path: 'stages', message };
}

/** The selected stages of an install, in the order in which they are applied. */
export function selectStages(
  { parts }: Install,
  extensions: readonly Extension[],
  selectors: readonly string[] = ['all'],
): { stages: PlannedStage[]; problems: Problem[] } {
  const slots = [...CORE_SLOTS, ...extensions.flatMap(slotsOf)];
  const planned = slots.flatMap((slot, position): PlannedStage[] => {
    const part =
      slot.group === 'core' && slot.chart !== CNI ? parts[0] : parts.find(({ chart }) => chart === slot.chart);
    const appliedBy = slot.folder === 'components' ? 'namespace-admin' : 'cluster-admin';
    return part ? [{ ...slot, appliedBy, position, part }] : [];
  });
  return {
    stages: planned.filter((stage) => selectors.some((selector) => selects(selector, stage))),
    problems: selectors
      .filter((selector) => !planned.some((stage) => selects(selector, stage)))
      .map((selector) => selectorProblem(selector, slots)),
  };
}
