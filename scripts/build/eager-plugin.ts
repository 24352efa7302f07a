import { transform } from 'esbuild';
import { type Plugin, RolldownMagicString } from 'rolldown';
import { type ESTree, Visitor } from 'rolldown/utils';

/**
 * V8 skims each function when it loads a file, and parses it again at its first call. Where most are called, it is
 * quicker to compile all at once, which V8 does for a `function` expression in parentheses. So in these chunks every
 * function but a method becomes one.
 */
export const eagerPlugin = (chunks: RegExp): Plugin => ({
  name: 'eager',
  async renderChunk(original, { name }) {
    if (!chunks.test(name)) return null;
    const { code } = await transform(original, { supported: { arrow: false } });
    const text = new RolldownMagicString(code);

    function hoist(statements: readonly ESTree.Node[]): void {
      const top = statements.find(
        (node) => !('directive' in node && node.directive) && node.type !== 'FunctionDeclaration',
      );
      for (const node of statements) {
        if (node.type !== 'FunctionDeclaration') continue;
        text.prependRight(node.start, `var ${node.id?.name} = (`).appendLeft(node.end, ');');
        if (top && top.start < node.start) text.move(node.start, node.end, top.start);
      }
    }
    const methods = new Set<ESTree.Node>();
    new Visitor({
      Program: ({ body }) => hoist(body),
      MethodDefinition: ({ value }) => void methods.add(value),
      Property(node) {
        if (node.method || node.kind !== 'init') methods.add(node.value);
      },
      FunctionDeclaration: ({ body }) => hoist(body?.body ?? []),
      FunctionExpression(node) {
        if (!methods.has(node)) text.prependRight(node.start, '(').prependLeft(node.end, ')');
        hoist(node.body?.body ?? []);
      },
    }).visit(this.parse(code));
    return text.toString();
  },
});
