import type { Plugin } from 'rolldown';

const SLOW_STORAGE = '  Object.defineProperty(mapping, 0, { configurable: true })\n  delete mapping[0]\n';
const SET_PROPERTY = 'function setProperty (object, key, value) {\n';

/** A map that has the key 0 has been through this already. */
const AT_A_NUMERIC_KEY = `  if (key.charCodeAt(0) <= 57 && !Object.hasOwn(object, 0)) {
${SLOW_STORAGE.replaceAll('mapping', 'object')}}
`;

/**
 * js-yaml gives every map V8's slow storage for numeric keys, since sparse ones could otherwise take quadratic time. That is
 * a sixth of all parsing. This gives it only to a map that gets such a key.
 */
export const mappingsPlugin: Plugin = {
  name: 'mappings',
  transform: {
    filter: { id: /js-yaml[\\/]lib[\\/]loader\.js$/ },
    handler(code) {
      if (!code.includes(SLOW_STORAGE) || !code.includes(SET_PROPERTY))
        throw new Error("js-yaml's loader has changed. Adapt or remove scripts/build/mappings-plugin.ts.");
      return code.replace(SLOW_STORAGE, '').replace(SET_PROPERTY, SET_PROPERTY + AT_A_NUMERIC_KEY);
    },
  },
};
