// `duly status`: the server's list of problems, and an exit code for a monitor.
import { notFound, quote } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import { plural } from "../../base/words.js";
import type { Client, Problem } from "../../client/index.js";
import { collect, inCommands, type ServerCommand } from "../connect.js";
import { EXIT, printResult } from "../output.js";
import { type Column, table } from "../table.js";
import type { PrefixFlags } from "./select.js";
import { timeColumn } from "./times.js";

const PROBLEMS_SHOWN = 100;
const FAILURES_IN_JSON = 10;

const COLUMNS: Column<Problem>[] = [
  { title: "NAME", cell: ({ schedule }) => schedule?.name ?? "-", leastWidth: 16 },
  { title: "PROBLEM", cell: ({ code }) => ({ text: code, colour: "red" }) },
  { ...timeColumn("SINCE", ({ since }: Problem) => since), optional: true },
  { title: "WHY", cell: ({ message }) => inCommands(message), wraps: true },
];

export const status: ServerCommand<PrefixFlags> = async (client, flags) => {
  const { prefix } = flags;
  const first = flags.json ? LIMITS.page : PROBLEMS_SHOWN;
  const { nodes: problems, totalCount } = await client.problems({ prefix, first });
  const ok = totalCount === 0;
  if (!ok) process.exitCode = EXIT.failed;
  // Without its database, the server can answer nothing else.
  if (problems.some(({ code }) => code === "DATABASE"))
    return printResult({ ok, totalCount, problems }, flags, () => table(COLUMNS, problems));

  const [all, paused] = await Promise.all([
    client.schedules({ prefix, first: 1 }),
    client.schedules({ prefix, first: 1, state: "PAUSED" }),
  ]);
  // A mistyped prefix would otherwise tell a monitor for ever that all is well.
  if (prefix && all.totalCount === 0)
    return notFound("prefix", `No schedule's name starts with ${quote(prefix)}. See duly list.`);
  const details = flags.json && (await readDetails(client, prefix));
  printResult({ ok, totalCount, problems, ...details }, flags, () => {
    const total = `${plural(all.totalCount, "schedule")}, ${grouped(paused.totalCount)} paused`;
    if (ok) return `All is well: ${total}.`;
    const more = totalCount - problems.length;
    return [
      `Of ${total}, these need a person:`,
      table(COLUMNS, problems),
      ...(more > 0 ? [`And ${plural(more, "newer problem")}. Narrow it with --prefix.`] : []),
    ].join("\n\n");
  });
};

/** What a script may want beside the problems: the schedules that are not well, and the newest failures. */
async function readDetails(client: Client, prefix: string | undefined): Promise<object> {
  const page = { prefix, first: LIMITS.page };
  const [held, unhealthy, { totalCount, nodes }] = await Promise.all([
    collect(client.iterate.schedules({ ...page, state: "HELD" })),
    collect(client.iterate.schedules({ ...page, health: ["STALLED", "OVERDUE", "FAILING"] })),
    client.events({
      where: { prefix, status: ["FAILED"], dismissed: false },
      order: "NEWEST_FIRST",
      first: FAILURES_IN_JSON,
    }),
  ]);
  const schedules = [...held, ...unhealthy.filter(({ state }) => state !== "HELD")];
  return { schedules, failedEvents: { totalCount, nodes } };
}
