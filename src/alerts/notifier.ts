// Alerts behind --notify. Each is stored in the transaction of its cause, once for each destination
// that is to get it. Every destination has its own outbox, so one that is down delays no other.
// A process with no destinations stores its alerts unaddressed, for a server that has some.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { AttemptKey } from "../actions/logs/store.js";
import { SetupError } from "../base/errors.js";
import { yieldWriteLock } from "../base/slices.js";
import type { Session } from "../db/session.js";
import { DAY } from "../time/calendar.js";
import type { Clock } from "../time/clock.js";
import { type DestinationOptions, readDestinations } from "./destination.js";
import { Outbox, type OutboxOptions, type Undelivered } from "./outbox.js";
import { hasAlerts, insertAlerts, takeAlerts } from "./store.js";
import type { AlertRow } from "./tables.js";

const MOST_LOG_LINES = 1000;
const ALERTS_PER_SLICE = 1000;

type Queue = Pick<Outbox, "position" | "readers">;

/** Where unaddressed alerts wait, for a day at most. */
const UNADDRESSED: readonly Queue[] = [
  { position: -1, readers: "people" },
  { position: -2, readers: "programs" },
];

export interface Alert {
  type: string;
  /** `formats.ts` makes the alert's text from its `schedule` or `task`, and `message` or `error`. */
  data: object;
  /** People read chats and mailboxes, and programs read Duly's own format. By default both get it. */
  only?: "people" | "programs";
  /** The attempt whose log the alert may quote. */
  attempt?: AttemptKey;
}

export interface Notifier {
  readonly hasDestinations: boolean;
  /** For metrics: alerts that this server tried to send and could not. */
  readonly activity: Undelivered;
  /** Stores alerts in the caller's transaction, so that they are sent only if it commits. */
  record(tx: Session, alerts: readonly Alert[]): Promise<void>;
  /** For an alert about the database itself. It is kept in memory, and lost if the server stops. */
  sendUnstored(alert: Alert): void;
  start(): void;
  /** Sends every alert that is due. */
  tick(): Promise<void>;
  close(): Promise<void>;
}

export interface NotifierOptions
  extends DestinationOptions, Omit<OutboxOptions, "clock" | "collect"> {
  clock?: Clock;
}

/** Throws a SetupError for options with which an alert could not be delivered. */
export function createNotifier(options: NotifierOptions): Notifier {
  const { db, clock = db.realClock, logLines = 0 } = options;
  if (!Number.isInteger(logLines) || logLines < 0 || logLines > MOST_LOG_LINES)
    throw new SetupError("--notify-log-lines must be a whole number from 0 to 1,000.");
  const activity: Undelivered = new EventEmitter();
  const outboxes = readDestinations(options, options.sender.policy).map(
    (destination, position) =>
      new Outbox(destination, position, activity, { ...options, clock, collect }),
  );

  function rowOf({ type, data, attempt }: Alert, { position }: Queue): AlertRow {
    const now = clock.now();
    return {
      id: `alert_${randomUUID()}`,
      destination: position,
      type,
      data: JSON.stringify(data),
      log_of: attempt ? JSON.stringify(attempt) : null,
      created_at: now,
      due_at: now,
      attempts: 0,
    };
  }

  /** Gives the unaddressed alerts to this server's destinations. */
  async function collect(): Promise<void> {
    for (const { position, readers } of UNADDRESSED) {
      const queues = outboxes.filter((outbox) => outbox.readers === readers);
      while (queues.length > 0 && (await hasAlerts(db.read, position))) {
        const taken = await db.write(async (tx) => {
          const alerts = await takeAlerts(tx, position, { limit: ALERTS_PER_SLICE });
          const copies = queues.flatMap(({ position: destination }) =>
            alerts.map((alert) => ({ ...alert, id: `${alert.id}_${destination}`, destination })),
          );
          await insertAlerts(tx, copies);
          return alerts.length;
        });
        if (taken < ALERTS_PER_SLICE) break;
        await yieldWriteLock();
      }
    }
  }

  return {
    hasDestinations: outboxes.length > 0,
    activity,
    async record(tx, alerts) {
      for (const queue of outboxes.length > 0 ? outboxes : UNADDRESSED) {
        const wanted = alerts.filter(({ only }) => only === undefined || only === queue.readers);
        if (wanted.length === 0) continue;
        await insertAlerts(
          tx,
          wanted.map((alert) => rowOf(alert, queue)),
        );
        if (queue instanceof Outbox) queue.wake();
        else {
          // Where no server ever has destinations, new alerts push the old ones out.
          const stale = { dueBy: clock.now() - DAY, limit: wanted.length + ALERTS_PER_SLICE };
          await takeAlerts(tx, queue.position, stale);
        }
      }
    },
    sendUnstored(alert) {
      for (const outbox of outboxes) outbox.sendUnstored(rowOf(alert, outbox));
    },
    start() {
      for (const outbox of outboxes) outbox.start();
    },
    async tick() {
      await Promise.all(outboxes.map((outbox) => outbox.tick()));
    },
    async close() {
      await Promise.all(outboxes.map((outbox) => outbox.close()));
    },
  };
}
