// Stands for js-yaml in the bundle. The whole would bring its writer and stock schemas, which nothing here uses.
export { default as YAMLException } from '../../node_modules/js-yaml/lib/exception.js';
export { loadAll } from '../../node_modules/js-yaml/lib/loader.js';
export { default as FAILSAFE_SCHEMA } from '../../node_modules/js-yaml/lib/schema/failsafe.js';
export { default as Type } from '../../node_modules/js-yaml/lib/type.js';
