// `duly logs`, and the following of a log that `duly run --wait` shares. It asks again and again,
// since a subscription does not carry a log's growth.
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../base/errors.js";
import { type Held, isHeld, notFound, quote } from "../../base/held.js";
import { grouped, outcomeOf, plural } from "../../base/words.js";
import {
  AttemptLogsDocument,
  type AttemptLogsQuery,
  type Order,
} from "../../client/generated/graphql.js";
import type { Client, Event, EventWhere } from "../../client/index.js";
import { type ServerCommand } from "../connect.js";
import { type OutputOptions, printNote, printResult } from "../output.js";
import { printableLines } from "../printable.js";
import { eventNamed, eventWhere } from "./select.js";

type LoggedEvent = NonNullable<AttemptLogsQuery["event"]>;

const POLL_MS = 250;
const HEAD_BYTES = 8 * 1024;
/** A shorter log is whole, whatever its lines say. A cut may move by three bytes at each end. */
const SHORTEST_EXCERPT = 64 * 1024 - 6;
const GAP = /^\[([\d,]+) bytes left out\]\n/;

interface LogsFlags {
  follow?: true;
  attempt?: number;
}

export const logs: ServerCommand<LogsFlags> = async (client, flags, subject) => {
  if ((await client.access()) !== "FULL") {
    throw new SetupError("A read-only token sees no logs. Set DULY_TOKEN to a full one.");
  }
  const id = (await eventNamed(client, subject))?.id ?? (await latestEvent(client, subject, flags));
  if (isHeld(id)) return id;
  const { attempts } = flags.follow ? await follow(client, id, flags) : await read(client, id);
  const attempt = attempts.at(flags.attempt === undefined ? -1 : flags.attempt - 1);
  if (!attempt) return notFound("attempt", `${id} has had ${plural(attempts.length, "attempt")}.`);
  if (flags.json) return printResult({ event: id, ...attempt }, flags, String);
  if (flags.follow) return;
  if (attempt.log === null) printNote(`Attempt ${attempt.number} of ${id} has printed nothing.`);
  else process.stdout.write(printableLines(attempt.log).replace(/(?<!\n)$/, "\n"));
  printError(attempt);
};

function printError({ number, error }: LoggedEvent["attempts"][number]): void {
  const outcome = outcomeOf({ error });
  if (outcome === "aborted") printNote(`Attempt ${number} was aborted.`);
  if (outcome === "failed") printNote(`Attempt ${number} failed: ${error}`);
}

async function latestEvent(client: Client, name: string, flags: LogsFlags): Promise<string | Held> {
  const where = await eventWhere(client, name, {});
  if (isHeld(where)) return where;
  const first = async (order: Order, which: EventWhere): Promise<Event | undefined> =>
    (await client.events({ where: { ...where, ...which }, order, first: 1 })).nodes[0];
  const [running, pending, ...ended] = await Promise.all([
    first("NEWEST_FIRST", { status: ["RUNNING"] }),
    first("OLDEST_FIRST", { status: ["PENDING"], upcoming: false }),
    first("NEWEST_FIRST", { status: ["SUCCEEDED", "FAILED"] }),
    first("NEWEST_FIRST", { status: ["CANCELLED"], attempted: true }),
  ]);
  const startOf = (event: Event | undefined): string => event?.attempts.at(-1)?.startedAt ?? "";
  const [latest] = [pending, ...ended]
    .filter((event) => startOf(event) !== "")
    .sort((one, other) => startOf(other).localeCompare(startOf(one)));
  const event = running ?? (flags.follow && pending) ?? latest;
  return event?.id ?? notFound("name", `${quote(name)} has not run yet.`);
}

async function read(client: Client, id: string): Promise<LoggedEvent> {
  const { event } = await client.request(AttemptLogsDocument, { id });
  if (event) return event;
  throw new SetupError(`The event ${id} has been deleted.`);
}

/** Prints the latest attempt's log and every later one as they grow, until the event has ended. */
export async function follow(
  client: Client,
  id: string,
  { json }: OutputOptions,
  fromAttempt?: number,
): Promise<LoggedEvent> {
  let wait: string | null = null;
  let number = fromAttempt;
  let seen = 0;
  let isMidLine = false;
  for (; ; await sleep(POLL_MS)) {
    const event = await read(client, id);
    number ??= Math.max(1, event.attempts.length);
    for (const attempt of json ? [] : event.attempts.slice(number - 1)) {
      const hasEnded = attempt.finishedAt !== null || attempt !== event.attempts.at(-1);
      // The last character of a growing log may be only half there.
      const log = hasEnded ? attempt.log : attempt.log?.replace(/[\uFFFD\r]$/, "");
      const news = unseen(log ?? "", seen);
      process.stdout.write(printableLines(news.text));
      seen = news.seen;
      if (news.text !== "") isMidLine = !/[\r\n]$/.test(news.text);
      if (!hasEnded) break;
      if (isMidLine) process.stdout.write("\n");
      printError(attempt);
      [number, seen, isMidLine] = [attempt.number + 1, 0, false];
    }
    if (event.status !== "PENDING" && event.status !== "RUNNING") return event;
    const reason = event.waitingFor;
    if (reason !== null && reason !== wait) printNote(reason);
    wait = reason;
  }
}

/** What follows the first `seen` bytes of the output, given a log that may lack its middle. */
export function unseen(log: string, seen: number): { text: string; seen: number } {
  const { head, leftOut, tail } = partsOf(Buffer.from(log));
  const tailStart = head.length + leftOut;
  const missed = Math.min(leftOut, tailStart - seen);
  const text = [
    head.subarray(seen).toString(),
    missed > 0 ? `\n[${grouped(missed)} bytes left out]\n` : "",
    tail.subarray(Math.max(0, seen - tailStart)).toString(),
  ].join("");
  return { text, seen: Math.max(seen, tailStart + tail.length) };
}

function partsOf(log: Buffer): { head: Buffer; leftOut: number; tail: Buffer } {
  let at = log.length < SHORTEST_EXCERPT ? -1 : log.indexOf("\n[", HEAD_BYTES - 4);
  // Bytes that are not UTF-8 grow as they are replaced, so the line may be further on.
  for (; at !== -1 && at <= 3 * HEAD_BYTES; at = log.indexOf("\n[", at + 1)) {
    const gap = GAP.exec(log.toString("latin1", at + 1, at + 64));
    if (!gap) continue;
    const head = log.subarray(0, at === HEAD_BYTES - 1 ? HEAD_BYTES : at);
    const leftOut = Number(gap[1]?.replaceAll(",", ""));
    return { head, leftOut, tail: log.subarray(at + 1 + gap[0].length) };
  }
  return { head: log, leftOut: 0, tail: Buffer.alloc(0) };
}
