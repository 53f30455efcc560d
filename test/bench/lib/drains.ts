// Drains a backlog with every subject in turn, for the workloads that compare throughput.
import type { Pace } from "../subjects/subject.js";
import { againstBestPeer, duly, inTurn, peers, turnsIn } from "./contenders.js";
import { probe } from "./probe.js";
import type { Context, Row } from "./workload.js";

export interface Drain {
  measure: string;
  pace: Pace;
  workMs: number;
  /** Enough jobs for a second or two. */
  count: number;
  target?: string;
}

export async function compareDrains(context: Context, drains: Drain[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { measure, target, count, ...work } of drains) {
    const results = await inTurn(
      [...duly(context), ...peers(context)],
      (contender) => {
        // DBOS is several times slower, so a shorter run shows the same rate.
        const divisor = (contender.subject === "dbos" ? 10 : 1) * (context.quick ? 10 : 1);
        return probe("drain", { ...contender, ...work, count: count / divisor, times: 1 });
      },
      turnsIn(context),
    );
    rows.push(...againstBestPeer({ measure, unit: "/s", better: "higher" }, results, () => target));
  }
  return rows;
}
