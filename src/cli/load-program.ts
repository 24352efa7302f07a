import type * as Program from './program.js';

export const loadProgram = (folder: string): typeof Program => require(`${folder}/program.cjs`) as typeof Program;
