import type {
  CniValues,
  JaegerValues,
  MulticlusterValues,
  RootValues,
  VizValues,
} from '../generated/resolved-values.js';
import type { KnownValues } from '../generated/values.js';

export type { CniValues, JaegerValues, MulticlusterValues, RootValues, VizValues };

/** Every enabled chart's resolved values in one tree, without private keys. */
export type PublicValues = RootValues & {
  readonly cni?: CniValues;
  readonly viz?: VizValues;
  readonly multicluster?: MulticlusterValues;
  readonly jaeger?: JaegerValues;
};

/** One layer of values. Every key is optional, and null removes a default. */
export type Values = KnownValues & { [anchors: `x-${string}`]: unknown };

/** A layer that may also hold the values of the third-party extensions named by `Name`. */
export type Layer<Name extends string = never> = Values | (Values & { [Key in Name]?: unknown });

/** One layer, or several, of which the later win. */
export type Layers<Name extends string = never> = Layer<Name> | readonly Layer<Name>[];
