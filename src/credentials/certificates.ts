import { checkOptions } from '../options.js';
import { nest } from '../tree.js';
import { mergeTrees } from '../values/layers/merge.js';
import type { Layers, Values } from '../values/types.js';
import { INSPECT_FORMS, type InspectOptions } from './options.js';
import { readFilledSlots } from './slots.js';

/** The certificates of the values and no key: what `secrets: 'omit'` needs, and what can be kept in git. */
export function certificatesOf<Name extends string = never>(
  layers: Layers<NoInfer<Name>>,
  options: InspectOptions<Name> = {},
): Values {
  checkOptions(options, INSPECT_FORMS);
  const { issuer, webhooks } = readFilledSlots(layers, options);
  const places = [
    { path: ['identityTrustAnchorsPEM'], pem: issuer.roots },
    { path: [...issuer.path, 'crtPEM'], pem: issuer.crtPEM },
    ...webhooks.flatMap(({ path, crtPEM, roots }) => [
      { path: [...path, 'crtPEM'], pem: crtPEM },
      { path: [...path, 'caBundle'], pem: roots },
    ]),
  ];
  return mergeTrees(places.filter(({ pem }) => pem !== '').map(({ path, pem }) => nest(path, pem))) as Values;
}
