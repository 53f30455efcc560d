// The commands that change events: retry, cancel, abort and dismiss. Each takes one event's id, a
// schedule's name, or a prefix.
import pLimit from "p-limit";
import { conflict, invalid, isHeld } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { isDismissible, plural } from "../../base/words.js";
import type { Client, Event, EventStatus, EventWhere, Schedule } from "../../client/index.js";
import { collect, type RemoteHeld, type ServerCommand } from "../connect.js";
import { type OutputOptions, printResult, printWarnings, withProgress } from "../output.js";
import { eventNamed, eventWhere, nameOrPrefix, type PrefixFlags } from "./select.js";
import type { TimeFlags } from "./times.js";
import { eventTable } from "./views.js";

const REQUESTS_AT_ONCE = 8;
const SHOWN_IN_DRY_RUN = 20;

interface Flags extends PrefixFlags, TimeFlags, OutputOptions {
  key?: string;
  now?: true;
  dryRun?: true;
}

type Refusal = { __typename: "Held" } & RemoteHeld;
type Changes = {
  __typename: "EventChanges";
  changed: number;
  problems?: number;
  warnings?: Schedule["warnings"];
};

interface Operation {
  /** In the past tense. */
  verb: string;
  dryRun?: Selection;
  one(client: Client, event: Event, flags: Flags): Promise<Event | Refusal>;
  all(client: Client, where: EventWhere, flags: Flags): Promise<Changes | Refusal>;
}

/** What an operation takes, which `--dry-run` lists. */
interface Selection {
  verb: string;
  /** The statuses that one event may have. */
  statuses: (flags: Flags) => EventStatus[];
  /** Of many events, those that match any of these. */
  conditions: (flags: Flags) => EventWhere[];
  /** How many problems it would end. */
  problems?(client: Client, where: EventWhere): Promise<number>;
}

const UNSEEN_FAILURES = { status: ["FAILED"], dismissed: false } satisfies EventWhere;
const WAITING_RETRIES = { status: ["PENDING"], attempted: true } satisfies EventWhere;
const PENDING = { status: ["PENDING"] } satisfies EventWhere;

function commandOf(operation: Operation): ServerCommand<Flags, string | undefined> {
  return async (client, flags, subject) => {
    const which = nameOrPrefix(subject, flags);
    if (isHeld(which)) return which;
    const event = await eventNamed(client, subject);
    if (event && (flags.from ?? flags.to ?? flags.key) !== undefined) {
      return invalid("from", "An id names one event. Leave --from, --to and --key out.");
    }
    const where = event ? {} : await eventWhere(client, subject, flags);
    if (isHeld(where)) return where;
    if (flags.dryRun && operation.dryRun) {
      return event
        ? previewOne(operation.dryRun, event, flags)
        : previewAll(operation.dryRun, client, where, flags);
    }
    const result = await withProgress<Event | Changes | Refusal>(
      "Working",
      event ? operation.one(client, event, flags) : operation.all(client, where, flags),
    );
    if (result.__typename === "Held") return result;
    if (result.__typename === "EventChanges") printWarnings(result.warnings ?? []);
    printResult(result, flags, () =>
      result.__typename === "Event"
        ? `${result.id} is ${result.status}.`
        : `${operation.verb} ${plural(result.changed, "event")}${andProblems(result.problems)}.`,
    );
  };
}

function andProblems(count = 0): string {
  return count === 0 ? "" : ` and ${plural(count, "problem")}`;
}

function previewOne({ verb, statuses }: Selection, event: Event, flags: Flags): RemoteHeld | void {
  if (!statuses(flags).includes(event.status))
    return conflict("id", `The event is ${event.status}, so there is nothing to ${verb}.`);
  printResult(event, flags, ({ id }) => `Would ${verb} ${id}.`);
}

async function previewAll(
  selection: Selection,
  client: Client,
  where: EventWhere,
  flags: Flags,
): Promise<void> {
  const { verb, conditions } = selection;
  const problems = await selection.problems?.(client, where);
  const pages = await Promise.all(
    conditions(flags).map((each) =>
      client.events({ where: { ...where, ...each }, first: SHOWN_IN_DRY_RUN }),
    ),
  );
  const shown = pages.flatMap(({ nodes }) => nodes);
  const changed = pages.reduce((sum, { totalCount }) => sum + totalCount, 0);
  printResult({ __typename: "EventChanges", changed, problems }, flags, () => {
    const summary = `Would ${verb} ${plural(changed, "event")}${andProblems(problems)}`;
    if (changed === 0) return `${summary}.`;
    const which = changed > shown.length ? `, among them these ${shown.length}` : "";
    return `${summary}${which}:\n${eventTable(shown, where.schedule == null)}`;
  });
}

/** For what the API does only one event at a time. One that has moved on meanwhile is not counted. */
async function forEach(
  events: Event[],
  change: (id: string) => Promise<Event | Refusal>,
): Promise<Changes> {
  const results = await pLimit(REQUESTS_AT_ONCE).map(events, ({ id }) => change(id));
  return { __typename: "EventChanges", changed: results.filter((each) => !isHeld(each)).length };
}

function findEvents(client: Client, where: EventWhere): Promise<Event[]> {
  return collect(client.iterate.events({ where, first: LIMITS.page }));
}

/** Only its key or its id makes a job run before its time. */
function toHurry({ key }: Pick<EventWhere, "key">): EventWhere {
  return key == null ? WAITING_RETRIES : PENDING;
}

export const retry = commandOf({
  verb: "Retried",
  dryRun: {
    verb: "retry",
    statuses: ({ now }) => (now ? ["FAILED", "CANCELLED", "PENDING"] : ["FAILED", "CANCELLED"]),
    conditions: (flags) => (flags.now ? [UNSEEN_FAILURES, toHurry(flags)] : [UNSEEN_FAILURES]),
  },
  one: (client, { id }, { now }) => client.retryEvent({ id, now }),
  async all(client, where, { now }) {
    const waiting = now ? await findEvents(client, { ...where, ...toHurry(where) }) : [];
    const failed = await client.retryEvents({
      where: { ...where, ...UNSEEN_FAILURES },
    });
    if (failed.__typename === "Held") return failed;
    const hurried = await forEach(waiting, (id) => client.retryEvent({ id, now }));
    return { ...failed, changed: failed.changed + hurried.changed };
  },
});

export const cancel = commandOf({
  verb: "Cancelled",
  dryRun: { verb: "cancel", statuses: () => ["PENDING"], conditions: () => [PENDING] },
  one: (client, { id }) => client.cancelEvent({ id }),
  all: (client, where) => client.cancelEvents({ where: { ...where, ...PENDING } }),
});

export const abort = commandOf({
  verb: "Aborted",
  one: (client, { id }) => client.abortEvent({ id }),
  async all(client, where) {
    const running = await findEvents(client, { ...where, status: ["RUNNING"] });
    return forEach(running, (id) => client.abortEvent({ id }));
  },
});

/** The schedule's name for each problem that a dismissal would end. A range of time takes only events. */
async function findDismissible(client: Client, where: EventWhere): Promise<string[]> {
  const { schedule: name, prefix, from, to } = where;
  if ((from ?? to) != null) return [];
  if (name != null)
    return ((await client.schedule({ name }))?.problems ?? [])
      .filter(isDismissible)
      .map(() => name);
  const problems = await collect(client.iterate.problems({ prefix, first: LIMITS.page }));
  return problems.filter(isDismissible).flatMap(({ schedule }) => schedule?.name ?? []);
}

export const dismiss = commandOf({
  verb: "Dismissed",
  dryRun: {
    verb: "dismiss",
    statuses: () => ["FAILED"],
    conditions: () => [UNSEEN_FAILURES],
    problems: async (client, where) => (await findDismissible(client, where)).length,
  },
  one: (client, { id }) => client.dismissEvent({ id }),
  async all(client, where) {
    const names = await findDismissible(client, where);
    const events = await client.dismissEvents({ where: { ...where, ...UNSEEN_FAILURES } });
    if (events.__typename === "Held") return events;
    await pLimit(REQUESTS_AT_ONCE).map(new Set(names), (schedule) =>
      client.dismissProblems({ schedule }),
    );
    return { ...events, problems: names.length };
  },
});
