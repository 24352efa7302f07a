import type { Cluster } from '../cluster/cluster.js';
import type { Context } from './expected.js';
import { versionCheck } from './kubernetes.js';
import { failed, type Finding, type Report, type Result, reportOf, resultOf, type Section } from './report/report.js';
import { surveyOf } from '../cluster/survey.js';

/** Checks that are under way, by the name of their section. One that does not apply gives no result. */
type Plan = (context: Context) => { name: string; checks: Promise<Result | undefined>[] }[];

/** Marks what the Cluster rejected with, to tell it from a fault in a check. */
class NoAnswer extends Error {}

function markingFailures(cluster: Cluster): Cluster {
  async function ask<T>(question: () => Promise<T>): Promise<T> {
    try {
      return await question();
    } catch (error) {
      throw new NoAnswer(error instanceof Error ? error.message : String(error));
    }
  }
  return {
    version: () => ask(() => cluster.version()),
    kinds: (apiVersion) => ask(() => cluster.kinds(apiVersion)),
    get: (references) => ask(() => cluster.get(references)),
    list: (type, options) => ask(() => cluster.list(type, options)),
    may: (actions) => ask(() => cluster.may(actions)),
    tryPod: (pod) => ask(() => cluster.tryPod(pod)),
  };
}

const reachable = (...findings: Finding[]): Result => resultOf('reachable', 'the API server answers', findings);

/** A cluster that stops answering gives a report that says so, and nothing else. */
export async function runPlan(given: Cluster, install: Omit<Context, 'survey'>, plan: Plan): Promise<Report> {
  const cluster = markingFailures(given);
  try {
    // This goes first and alone, so that a login is asked for once.
    const version = await cluster.version();
    const basics = [reachable(), versionCheck(version, install)];
    const sections = plan({ ...install, survey: surveyOf(cluster) }).map(async ({ name, checks }): Promise<Section> => {
      const results = (await Promise.all(checks)).filter((result) => result !== undefined);
      return { name, results: name === 'kubernetes' ? [...basics, ...results] : results };
    });
    return reportOf(
      (await Promise.all(sections)).filter(({ results }) => results.length > 0),
      install.warnings,
    );
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    return reportOf([{ name: 'kubernetes', results: [reachable(failed(error.message))] }], install.warnings);
  }
}
