import type { Plugin } from 'rolldown';
import { Visitor } from 'rolldown/utils';

/**
 * Node 20 makes `{ ...a, b }` by cloning `a`, and gives each such object a hidden class of its own. That is ten times
 * slower than filling a new object, and slows whatever reads it. Stating the usual prototype first avoids the clone.
 */
export const spreadPlugin: Plugin = {
  name: 'spread',
  renderChunk(code) {
    const cuts = [0];
    new Visitor({
      ObjectExpression({ properties: [first, second] }) {
        if (first?.type === 'SpreadElement' && second) cuts.push(first.start);
      },
    }).visit(this.parse(code));
    return cuts.map((start, index) => code.slice(start, cuts[index + 1])).join('__proto__: Object.prototype, ');
  },
};
