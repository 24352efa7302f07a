import type { SemVer } from 'semver';
import coerce from 'semver/functions/coerce.js';

/** The version that a text starts with, such as 1.34, v1.34.2-gke.100 or 0.150.0-arm64. */
export const versionIn = (text: string): SemVer | undefined => (/^v?\d+\.\d+/.test(text) && coerce(text)) || undefined;
