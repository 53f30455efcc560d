// Hears from work that runs elsewhere: the pings of a job that another machine starts, and the end
// of an attempt that a webhook or task deferred. The scheduler opens such attempts and times them out.
import pLimit from "p-limit";
import { authorOf, type Caller, TRUSTED } from "../access/caller.js";
import { PING_SECRET } from "../actions/ping/kind.js";
import { type AttemptName, readAttemptToken, TOKEN_PREFIX } from "../base/attempt-token.js";
import { conflict, type Held, invalid, isHeld, notFound } from "../base/held.js";
import { jsonText } from "../base/limits.js";
import { changeEvent } from "../scheduler/change/retry-cancel.js";
import { changeSchedule } from "../scheduler/change/settle.js";
import type { Asked, Environment } from "../scheduler/environment.js";
import { findEvents } from "../scheduler/store/events.js";
import { findPinged, pingDigest } from "../scheduler/store/open.js";
import type { EventSummary } from "../scheduler/tables.js";
import { attemptForPing } from "./pings.js";
import { PingRate } from "./rate.js";
import { hear, type Signal } from "./signals.js";

export type { Signal };
export type PingOutcome = "RECORDED" | "UNKNOWN" | "TOO_LATE" | "TOO_MANY";

/** Pings that may wait for the database at once. They use two of its connections at most. */
const MOST_WAITING = 1000;
const NO_LOG = Buffer.alloc(0);

const NO_SUCH_ATTEMPT = notFound(
  "token",
  "No attempt has this token. Give the `token` of the event that the action got.",
);

export class OpenAttempts {
  private readonly rate: PingRate;
  private readonly inTurn = pLimit(2);
  private waiting = 0;

  constructor(private readonly environment: Environment) {
    this.rate = new PingRate(environment.clock);
  }

  async finish(
    caller: Caller,
    token: string,
    { output = null, error = null }: { output?: unknown; error?: string | null },
  ): Promise<EventSummary | Held> {
    const environment = { ...this.environment, ...authorOf(caller, "finishAttempt") };
    if (error?.trim() === "")
      return invalid("error", "error is empty. Say what failed, or leave it out for a success.");
    if (error !== null && output !== null)
      return invalid("output", "A failed attempt has no output. Give output or error, not both.");
    const text = output === null ? null : jsonText("output", output);
    if (isHeld(text)) return text;
    const name = readAttemptToken(environment.db.signingKey, token);
    if (!name) return NO_SUCH_ATTEMPT;
    return signalAttempt(environment, name, { type: "end", error, output: text }, NO_LOG);
  }

  /** `secret` is a ping action's, or an attempt's token. The log is read only if that is right. */
  async ping(secret: string, signal: Signal, readLog: () => Promise<Buffer>): Promise<PingOutcome> {
    if (this.waiting >= MOST_WAITING) return "TOO_MANY";
    this.waiting++;
    try {
      const record = await this.recorderOf(secret);
      if (typeof record === "string") return record;
      if (!this.rate.admit(secret)) return "TOO_MANY";
      const log = await readLog();
      const result = await this.inTurn(() => record(signal, log));
      if (!isHeld(result)) return "RECORDED";
      if (result.reason === "NOT_FOUND") return "UNKNOWN";
      return result.reason === "BUSY" ? "TOO_MANY" : "TOO_LATE";
    } finally {
      this.waiting--;
    }
  }

  /** What records the pings that have this secret, or why they are refused. */
  private async recorderOf(
    secret: string,
  ): Promise<((signal: Signal, log: Buffer) => Promise<unknown>) | PingOutcome> {
    const environment = { ...this.environment, ...authorOf(TRUSTED, "ping") };
    const { db } = environment;
    if (secret.startsWith(TOKEN_PREFIX)) {
      const name = readAttemptToken(db.signingKey, secret);
      return name ? (signal, log) => signalAttempt(environment, name, signal, log) : "UNKNOWN";
    }
    if (!PING_SECRET.test(secret)) return "UNKNOWN";
    if (!this.rate.mayLookUp(secret)) return "TOO_MANY";
    const digest = pingDigest(secret);
    const name = await this.inTurn(() => findPinged(db.read, digest));
    if (name === undefined) {
      this.rate.noteWrong(secret);
      return "UNKNOWN";
    }
    return (signal, log) =>
      changeSchedule(environment, name, async (change, schedule) => {
        if (schedule.pingDigest !== digest) return notFound(null, "The secret has just changed.");
        const event = await attemptForPing(change, schedule, signal);
        return event && !isHeld(event) ? hear(change, schedule, event, signal, log) : event;
      });
  }
}

/** The schedule's lock decides between a finish, the timeout and an abort: the first one stands. */
async function signalAttempt(
  environment: Asked,
  { id, attempt }: AttemptName,
  signal: Signal,
  log: Buffer,
): Promise<EventSummary | Held> {
  const result = await changeEvent(environment, id, async (change, schedule, event) => {
    const isLatest = event.attempts === attempt;
    if (isLatest && event.heard === "END") return event;
    // An attempt whose server died may have handed its work over first.
    const wasInterrupted = event.interrupted === 1 && event.cancel_reason === null;
    if (!isLatest || !(event.state === "RUNNING" || event.state === "OPEN" || wasInterrupted)) {
      return conflict(
        "token",
        `Attempt ${attempt} has ended already, so this changed nothing. The event's attempts say how it ended.`,
      );
    }
    await hear(change, schedule, event, signal, log);
    return (await findEvents(change.tx, [event]))[0] ?? event;
  });
  return isHeld(result) && result.reason === "NOT_FOUND" ? NO_SUCH_ATTEMPT : result;
}
