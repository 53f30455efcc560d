// `duly changes`, whose table `duly show` prints too.
import { changeInLines } from "../../base/change-words.js";
import { LIMITS } from "../../base/limits.js";
import type { Change, SubjectKind } from "../../client/index.js";
import { collect, type ServerCommand } from "../connect.js";
import { asTyped } from "../flags.js";
import { printNote, printResult } from "../output.js";
import { type Column, table } from "../table.js";
import { timeColumn } from "./times.js";

export const changes: ServerCommand<
  { kind?: SubjectKind; limit: number },
  string | undefined
> = async (client, flags, subject) => {
  const { kind, limit } = flags;
  const first = Math.min(limit + 1, LIMITS.page);
  const found = await collect(client.iterate.changes({ subject, kind, first }), limit + 1);
  printResult(found.slice(0, limit), flags, (shown) =>
    shown.length === 0 ? "No changes." : changeTable(shown, true),
  );
  if (found.length > limit) printNote("There are older changes. Raise --limit.");
};

export function changeTable(rows: readonly Change[], withSubject: boolean): string {
  const subject: Column<Change>[] = [
    { title: "KIND", cell: ({ kind }) => asTyped(kind), optional: true },
    { title: "NAME", cell: (change) => change.subject, leastWidth: 12 },
  ];
  const columns: Column<Change>[] = [
    timeColumn("CHANGED", ({ at }: Change) => at),
    { title: "BY", cell: ({ actor }) => actor, leastWidth: 10 },
    { title: "OPERATION", cell: ({ operation }) => operation },
    ...(withSubject ? subject : []),
    {
      title: "WHAT",
      cell: (change) => changeInLines(change).join("; "),
      wraps: true,
    },
  ];
  return table(columns, rows);
}
