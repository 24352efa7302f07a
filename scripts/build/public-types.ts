// Cuts tsc's declarations down to what the entries export. The rest refers to type packages that users do not get.
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { readEntries } from './entries.js';

await build({
  input: Object.fromEntries(readEntries().map(({ module }) => [module, `dist/declarations/${module}.d.ts`])),
  external: /^(node:|kubernetes-types\/)/,
  checks: { bundlerTimings: false },
  treeshake: { moduleSideEffects: false },
  plugins: [dts({ dtsInput: true, tsconfig: false })],
  output: { dir: 'dist/types' },
});
rmSync('dist/declarations', { recursive: true });
writeFileSync('dist/types/package.json', '{"type": "commonjs"}\n');
