import { existsSync } from "node:fs";
import type { SubjectChoice, SubjectName } from "../subjects/subject.js";
import { median } from "./timing.js";
import type { Context, Row } from "./workload.js";

export interface Contender extends SubjectChoice {
  label: string;
}

export const PEERS = [
  { subject: "pg-boss", label: "pg-boss", package: "pg-boss" },
  { subject: "graphile", label: "Graphile Worker", package: "graphile-worker" },
  { subject: "dbos", label: "DBOS", package: "@dbos-inc/dbos-sdk" },
] satisfies { subject: SubjectName; label: string; package: string }[];

export const manifestOf = (name: string) =>
  new URL(`../node_modules/${name}/package.json`, import.meta.url);

/** Why the peers cannot run, if they cannot. */
export function peersObstacle(postgresUrl: string | null): string | null {
  if (Number.parseInt(process.versions.node) < 22) {
    return `they need Node 22 or later, and this is ${process.version}`;
  }
  if (!PEERS.every((peer) => existsSync(manifestOf(peer.package)))) {
    return "install them with `npm ci --prefix test/bench`";
  }
  return postgresUrl ? null : "they need PostgreSQL";
}

export function peers({ postgresUrl }: Context): Contender[] {
  if (peersObstacle(postgresUrl)) return [];
  return PEERS.map(({ subject, label }) => ({ subject, label, url: postgresUrl }));
}

export function databases({ postgresUrl }: Context) {
  const sqlite = { name: "SQLite", url: null };
  return postgresUrl ? [sqlite, { name: "PostgreSQL", url: postgresUrl }] : [sqlite];
}

export function duly(context: Context): Contender[] {
  return databases(context).map(({ name, url }) => ({
    subject: "duly",
    label: `Duly, ${name}`,
    url,
  }));
}

/** The release of `--earlier`, on each database. */
export function earlierDuly(context: Context): Contender[] {
  const { earlier } = context;
  if (!earlier) return [];
  return databases(context).map(({ name, url }) => ({
    subject: "duly",
    label: `${earlier.label}, ${name}`,
    url,
    root: earlier.root,
  }));
}

export type Measure = Pick<Row, "measure" | "unit" | "better">;
export type Result = Contender & { samples: number[] };

export const turnsIn = ({ quick }: Context) => (quick ? 1 : 3);

/** With several `turns`, a slow minute of the machine falls on no contender alone. */
export async function inTurn(
  contenders: Contender[],
  sample: (contender: Contender) => Promise<number[]>,
  turns = 1,
): Promise<Result[]> {
  const results = contenders.map((contender): Result => ({ ...contender, samples: [] }));
  for (let turn = 0; turn < turns; turn++) {
    for (const [index, contender] of contenders.entries())
      results[index].samples.push(...(await sample(contender)));
  }
  return results;
}

export const rowOf = (measure: Measure, { label, samples }: Result): Row => ({
  ...measure,
  subject: label,
  samples,
});

/** Sets every result against the peer with the best median. */
export function againstBestPeer(
  measure: Measure,
  results: Result[],
  targetOf: (duly: Contender) => string | undefined,
): Row[] {
  const sign = measure.better === "lower" ? 1 : -1;
  const best = results
    .filter(({ subject }) => subject !== "duly")
    .sort((a, b) => sign * (median(a.samples) - median(b.samples)))
    .at(0);
  return results.map((result) => ({
    ...rowOf(measure, result),
    baseline: best?.label,
    target: result.subject === "duly" ? targetOf(result) : undefined,
  }));
}
