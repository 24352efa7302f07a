import { createRenderer } from '../engine/runtime.js';
import { sharedPartials } from '../generated/partials.js';
import { once } from '../once.js';

const renderer = once(() => createRenderer(sharedPartials()));

/** The text of one shared partial. The proxy's partials each write list items at column 0. */
export const renderPartial = (name: string, context: object): string => renderer()(name, context, { root: context });
