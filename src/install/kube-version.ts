import coerce from 'semver/functions/coerce.js';
import satisfies from 'semver/functions/satisfies.js';
import { describe, error, type Fault } from '../values/fault.js';
import type { Install } from '../charts/install.js';

/** Takes versions as clusters report them, such as 1.34, v1.34.2 or v1.34.2-gke.100. */
export function kubeVersionFaults(kubeVersion: string | undefined, { parts }: Install): Fault[] {
  if (kubeVersion === undefined) return [];
  const version = /^v?\d+\.\d+/.test(kubeVersion) ? coerce(kubeVersion) : null;
  if (version === null)
    return [
      error(
        'kubeVersion',
        `must be a Kubernetes version, such as 1.34, not ${describe(kubeVersion)}.`,
        'invalid-option',
      ),
    ];
  return parts
    .map(({ chart }) => chart)
    .filter((chart) => chart.kubeVersion !== undefined && !satisfies(version, chart.kubeVersion))
    .map((chart) =>
      error(
        'kubeVersion',
        `is ${kubeVersion}, but ${chart.name} needs Kubernetes ${chart.kubeVersion}.`,
        'kube-version',
      ),
    );
}
