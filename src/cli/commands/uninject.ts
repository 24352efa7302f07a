import { Run } from '../../inject/run/run.js';
import { uninjectStep } from '../../inject/uninject-step.js';
import { parseFlags } from '../command.js';
import {
  checkUsage,
  podTemplatesIn,
  readSources,
  runOverSources,
  WORKLOAD_FLAGS,
  WORKLOAD_FLAGS_HELP,
} from '../workload-command.js';

export const help = `Takes workloads out of the mesh: removes what inject adds, and prints the rest as it was.

Usage: linkerd-render uninject [FLAGS] FILE|DIR|-...

${WORKLOAD_FLAGS_HELP}

Examples:
  linkerd-render uninject deployment.yaml | kubectl apply -f -
  kubectl get deployments -o yaml | linkerd-render uninject - | kubectl replace -f -
`;

export function run(args: string[]): number {
  const { values: flags, positionals: paths } = parseFlags(args, WORKLOAD_FLAGS);
  checkUsage(paths, flags);
  const uninjection = new Run(uninjectStep, podTemplatesIn(flags));
  return runOverSources(readSources(paths), uninjection, flags);
}
