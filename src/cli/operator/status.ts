// `duly status`: held and unhealthy schedules, and failures that nobody has dismissed.
import { notFound, quote } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import type { Schedule } from "../../client/index.js";
import { collect, inCommands, type ServerCommand } from "../connect.js";
import { EXIT, printResult } from "../output.js";
import { type Column, table } from "../table.js";
import type { PrefixFlags } from "./select.js";
import { eventTable, stateCell } from "./views.js";
import { plural } from "../../base/words.js";

const FAILURES_SHOWN = 10;

const COLUMNS: Column<Schedule>[] = [
  { title: "NAME", cell: ({ name }) => name, leastWidth: 16 },
  { title: "PROBLEM", cell: ({ hold, health }) => stateCell(hold ? "HELD" : health) },
  {
    title: "WHY",
    cell: ({ hold, healthInWords }) => inCommands(hold?.message ?? healthInWords ?? ""),
    wraps: true,
  },
];

export const status: ServerCommand<PrefixFlags> = async (client, flags) => {
  const { prefix } = flags;
  const page = { prefix, first: LIMITS.page };
  const [held, unhealthy, failed, all, paused] = await Promise.all([
    collect(client.iterate.schedules({ ...page, state: "HELD" })),
    collect(client.iterate.schedules({ ...page, health: ["STALLED", "OVERDUE", "FAILING"] })),
    client.events({
      where: { prefix, status: ["FAILED"], dismissed: false },
      order: "NEWEST_FIRST",
      first: FAILURES_SHOWN,
    }),
    client.schedules({ prefix, first: 1 }),
    client.schedules({ prefix, first: 1, state: "PAUSED" }),
  ]);
  // A mistyped prefix would otherwise tell a monitor for ever that all is well.
  if (prefix && all.totalCount === 0)
    return notFound("prefix", `No schedule's name starts with ${quote(prefix)}. See duly list.`);
  const schedules = [...held, ...unhealthy.filter(({ state }) => state !== "HELD")];
  const failedEvents = { totalCount: failed.totalCount, nodes: failed.nodes };
  const ok = schedules.length === 0 && failed.totalCount === 0;
  if (!ok) process.exitCode = EXIT.failed;

  printResult({ ok, schedules, failedEvents }, flags, () => {
    const total = `${plural(all.totalCount, "schedule")}, ${grouped(paused.totalCount)} paused`;
    if (ok) return `All is well: ${total}.`;
    const failures = `${plural(failed.totalCount, "event")} failed. See duly logs, then duly retry or duly dismiss.`;
    return [
      `Of ${total}, these need a person:`,
      ...(schedules.length > 0 ? [table(COLUMNS, schedules)] : []),
      ...(failed.totalCount > 0 ? [eventTable(failed.nodes, true), failures] : []),
    ].join("\n\n");
  });
};
