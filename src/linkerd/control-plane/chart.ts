import { chartModule } from '../module.js';
import { CHART } from '../../generated/charts/control-plane.js';
import { componentsContext } from './components.js';
import { RULES } from './rules.js';

export const controlPlane = chartModule(CHART, {
  context: (_part, install) => componentsContext(install),
  rules: RULES,
});
