import { createHash } from 'node:crypto';

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A digest of any values, for an annotation that restarts pods when they change. */
export const checksum = (...values: unknown[]): string => sha256(JSON.stringify(values));
