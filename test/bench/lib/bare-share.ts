import { databases, rowOf, type Measure, type Result } from "./contenders.js";
import { probe } from "./probe.js";
import type { Context, Row } from "./workload.js";

/** Measures what each database does with bare SQL, and gives Duly's results as a share of it. */
export async function againstBareSql(
  context: Context,
  measure: Measure,
  work: { step: "insert" | "complete"; count: number; times: number },
  results: Result[],
  postgresTarget?: string,
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { name, url } of databases(context)) {
    const baseline = `Bare ${name}`;
    const target = url ? postgresTarget : undefined;
    rows.push(
      { ...measure, subject: baseline, samples: await probe("bare-sql", { url, ...work }) },
      ...results
        .filter((result) => result.subject === "duly" && result.url === url)
        .map((result) => ({ ...rowOf(measure, result), baseline, target })),
    );
  }
  return rows;
}
