// `duly list`, `show` and `events`.
import { printable } from "../printable.js";
import { actionInWords } from "../../actions/kinds.js";
import { crontabLine, pingUrl } from "../../base/ping-words.js";
import { isHeld } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { grouped, spanText } from "../../base/words.js";
import type { Event, EventStatus, Health, Schedule, ScheduleState } from "../../client/index.js";
import { collect, inCommands, noSuchSchedule, type ServerCommand } from "../connect.js";
import { asTyped } from "../flags.js";
import { printNote, printResult, printWarnings } from "../output.js";
import { type Cell, type Colour, type Column, labelled, table } from "../table.js";
import { changeTable } from "./changes.js";
import { eventWhere, type PrefixFlags, serverNow } from "./select.js";
import { instant, timeColumn, type TimeFlags } from "./times.js";

const NONE = "-";
const LATEST_EVENTS = 5;
const LATEST_CHANGES = 5;
const COLOURS: Partial<Record<ScheduleState | Health | EventStatus, Colour>> = {
  OK: "green",
  SUCCEEDED: "green",
  PAUSED: "yellow",
  OVERDUE: "yellow",
  PENDING: "yellow",
  HELD: "red",
  FAILING: "red",
  STALLED: "red",
  FAILED: "red",
  ENDED: "dim",
  CANCELLED: "dim",
};

function stateCell(value: ScheduleState | Health | EventStatus, more = ""): Cell {
  return { text: value + more, colour: COLOURS[value] };
}

function lastResult({ lastEvent }: Schedule, now: number): Cell {
  if (!lastEvent) return NONE;
  const at = Date.parse(lastEvent.finishedAt ?? lastEvent.scheduled);
  return stateCell(lastEvent.status, ` ${spanText(Math.max(0, now - at))} ago`);
}

interface ListFlags extends PrefixFlags {
  search?: string;
  state?: ScheduleState;
  health?: Health[];
}

export const list: ServerCommand<ListFlags> = async (client, flags) => {
  const { prefix, search, state, health } = flags;
  const schedules = await collect(
    client.iterate.schedules({ prefix, search, state, health, first: LIMITS.page }),
  );
  const now = await serverNow(client);
  const columns: Column<Schedule>[] = [
    { title: "NAME", cell: ({ name }) => name, leastWidth: 16 },
    { title: "STATE", cell: (each) => stateCell(each.state) },
    { title: "HEALTH", cell: (each) => stateCell(each.health) },
    { title: "LAST", cell: (each) => lastResult(each, now), optional: true },
    { ...timeColumn("NEXT", ({ next }: Schedule) => next), optional: true },
    { title: "CADENCE", cell: ({ inWords }) => inWords, leastWidth: 16, optional: true },
  ];
  printResult(schedules, flags, () =>
    schedules.length === 0 ? "No schedules." : table(columns, schedules),
  );
};

export const show: ServerCommand<object> = async (client, flags, name) => {
  const schedule = await client.schedule({ name });
  if (!schedule) return noSuchSchedule(name);
  const where = { schedule: name, upcoming: false };
  const { nodes } = await client.events({ where, order: "NEWEST_FIRST", first: LATEST_EVENTS });
  const { nodes: changes } = await client.changes({
    subject: name,
    kind: "SCHEDULE",
    first: LATEST_CHANGES,
  });
  printWarnings(schedule.warnings);
  printResult({ ...schedule, changes }, flags, () =>
    [
      describe(schedule),
      ...describePing(schedule, flags.url),
      ...(nodes.length > 0 ? [eventTable(nodes, false)] : []),
      ...(changes.length > 0 ? [changeTable(changes, false)] : []),
    ].join("\n\n"),
  );
};

function describePing({ definition: { action, cadence } }: Schedule, server: string): string[] {
  if (!action?.ping?.secret) return [];
  const url = pingUrl(server, action.ping.secret);
  return [`Ping URL: ${url}\nFor a crontab:\n${printable(crontabLine(url, cadence.cron))}`];
}

function describe(schedule: Schedule): string {
  const { definition, hold, healthInWords, lastSuccessAt, next, resumesAt, tally } = schedule;
  const counts = `${grouped(tally.onTime)} on time, ${grouped(tally.replayed)} replayed, ${grouped(tally.skipped)} skipped, ${grouped(tally.undecided)} undecided`;
  return labelled([
    ["Name", schedule.name],
    ["Description", definition.description],
    ["State", stateCell(schedule.state, hold ? `: ${inCommands(hold.message)}` : "")],
    ["Note", schedule.note],
    ["Resumes", resumesAt && instant(resumesAt)],
    ["Health", stateCell(schedule.health, healthInWords ? `: ${inCommands(healthInWords)}` : "")],
    ...schedule.problems.map(({ code, message }): [string, Cell] => [
      "Problem",
      { text: `${code}: ${inCommands(message)}`, colour: "red" },
    ]),
    ["Cadence", schedule.inWords],
    ["Next", next && instant(next)],
    ["Covered through", schedule.coveredThrough && instant(schedule.coveredThrough)],
    ["Comes after", definition.after?.join(", ") || null],
    ["Followed by", schedule.followers.join(", ") || null],
    ["Last success", lastSuccessAt && instant(lastSuccessAt)],
    ["Action", actionInWords(definition.action)],
    ["Group", definition.group],
    ["Catch-up", asTyped(definition.catchUp)],
    ["Triggers", counts],
    ["Revision", `${schedule.revision}, saved ${instant(schedule.updatedAt)}`],
  ]);
}

interface EventsFlags extends PrefixFlags, TimeFlags {
  key?: string;
  upcoming?: true;
  status?: EventStatus[];
  limit: number;
}

export const events: ServerCommand<EventsFlags, string | undefined> = async (
  client,
  flags,
  name,
) => {
  const where = await eventWhere(client, name, flags);
  if (isHeld(where)) return where;
  const { status, limit } = flags;
  const first = Math.min(limit + 1, LIMITS.page);
  // Jobs for later would push all that has happened off the list.
  const upcoming = flags.upcoming ?? ((flags.key ?? flags.to) === undefined ? false : null);
  const order = upcoming ? "OLDEST_FIRST" : "NEWEST_FIRST";
  const found = await collect(
    client.iterate.events({ where: { ...where, status, upcoming }, order, first }),
    limit + 1,
  );
  printResult(found.slice(0, limit), flags, (shown) =>
    shown.length === 0 ? "No events." : eventTable(shown, name === undefined),
  );
  if (found.length <= limit) return;
  printNote(
    upcoming
      ? "There are later events. Raise --limit, or give --from."
      : "There are older events. Raise --limit, or give --to.",
  );
};

const KEY_COLUMN: Column<Event> = {
  title: "KEY",
  cell: ({ key }) => key ?? NONE,
  leastWidth: 10,
  optional: true,
};

export function eventTable(rows: readonly Event[], withSchedule: boolean): string {
  const schedule = {
    title: "SCHEDULE",
    cell: (event: Event) => event.schedule.name,
    leastWidth: 10,
  };
  const columns: Column<Event>[] = [
    ...(withSchedule ? [schedule] : []),
    { title: "ID", cell: ({ id }) => id, wraps: true },
    ...(rows.some(({ key }) => key !== null) ? [KEY_COLUMN] : []),
    { title: "STATUS", cell: ({ status }) => stateCell(status) },
    { ...timeColumn("SCHEDULED", ({ scheduled }: Event) => scheduled), optional: true },
    { title: "ATTEMPTS", cell: ({ attempts }) => String(attempts.length), optional: true },
    { title: "TOOK", cell: took, optional: true },
    {
      title: "ERROR",
      cell: ({ attempts, error, waitingFor }) =>
        [(attempts.at(-1)?.error ?? error)?.split("\n")[0], waitingFor].filter(Boolean).join(" "),
      wraps: true,
    },
  ];
  return table(columns, rows);
}

function took({ attempts }: Event): string {
  const last = attempts.at(-1);
  return last?.finishedAt
    ? spanText(Date.parse(last.finishedAt) - Date.parse(last.startedAt))
    : NONE;
}
