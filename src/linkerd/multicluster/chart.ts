import { chartModule } from '../module.js';
import { CHART } from '../../generated/charts/multicluster.js';
import { RULES } from './rules.js';

export const multicluster = chartModule(CHART, { context: ({ values }) => values, rules: RULES });
