// The commands that change events: retry, cancel, abort and dismiss. Each takes one event's id, a
// schedule's name, or a prefix.
import pLimit from "p-limit";
import { invalid, isHeld } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import type { Client, Event, EventWhere } from "../../client/index.js";
import { collect, type RemoteHeld, type ServerCommand } from "../connect.js";
import { printResult, withProgress } from "../output.js";
import {
  eventNamed,
  eventWhere,
  nameOrPrefix,
  type PrefixFlags,
  type RangeFlags,
} from "./select.js";
import { count } from "./words.js";

const REQUESTS_AT_ONCE = 8;

interface Flags extends PrefixFlags, RangeFlags {
  now?: true;
}

type Refusal = { __typename: "Held" } & RemoteHeld;
type Changes = { __typename: "EventChanges"; changed: number };

interface Operation {
  /** In the past tense. */
  verb: string;
  one(client: Client, event: Event, flags: Flags): Promise<Event | Refusal>;
  all(client: Client, where: EventWhere, flags: Flags): Promise<Changes | Refusal>;
}

function commandOf(operation: Operation): ServerCommand<Flags, string | undefined> {
  return async (client, flags, subject) => {
    const which = nameOrPrefix(subject, flags);
    if (isHeld(which)) return which;
    const event = await eventNamed(client, subject);
    if (event && (flags.from ?? flags.to) !== undefined) {
      return invalid("from", "An id names one event. Leave --from and --to out.");
    }
    const where = event ? {} : await eventWhere(client, subject, flags);
    if (isHeld(where)) return where;
    const result = await withProgress<Event | Changes | Refusal>(
      "Working",
      event ? operation.one(client, event, flags) : operation.all(client, where, flags),
    );
    if (result.__typename === "Held") return result;
    printResult(result, flags, () =>
      result.__typename === "Event"
        ? `${result.id} is ${result.status}.`
        : `${operation.verb} ${count(result.changed, "event")}.`,
    );
  };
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

export const retry = commandOf({
  verb: "Retried",
  one: (client, { id }, { now }) => client.retryEvent({ id, now }),
  async all(client, where, { now }) {
    const pending = now ? await findEvents(client, { ...where, status: ["PENDING"] }) : [];
    const failed = await client.retryEvents({
      where: { ...where, status: ["FAILED"], dismissed: false },
    });
    if (failed.__typename === "Held") return failed;
    const waiting = pending.filter(({ attempts }) => attempts.length > 0);
    const hurried = await forEach(waiting, (id) => client.retryEvent({ id, now }));
    return { ...failed, changed: failed.changed + hurried.changed };
  },
});

export const cancel = commandOf({
  verb: "Cancelled",
  one: (client, { id }) => client.cancelEvent({ id }),
  all: (client, where) => client.cancelEvents({ where: { ...where, status: ["PENDING"] } }),
});

export const abort = commandOf({
  verb: "Aborted",
  one: (client, { id }) => client.abortEvent({ id }),
  async all(client, where) {
    const running = await findEvents(client, { ...where, status: ["RUNNING"] });
    return forEach(running, (id) => client.abortEvent({ id }));
  },
});

export const dismiss = commandOf({
  verb: "Dismissed",
  one: (client, { id }) => client.dismissEvent({ id }),
  all: (client, where) => client.dismissEvents({ where: { ...where, status: ["FAILED"] } }),
});
