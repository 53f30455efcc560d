// Alerts behind --notify. Each is stored in the transaction of its cause, once for each destination
// that is to get it. Every destination has its own outbox, so one that is down delays no other.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { AttemptKey } from "../actions/logs/store.js";
import { SetupError } from "../base/errors.js";
import type { Session } from "../db/session.js";
import type { Clock } from "../time/clock.js";
import { type DestinationOptions, readDestinations } from "./destination.js";
import { Outbox, type OutboxOptions, type Undelivered } from "./outbox.js";
import { insertAlerts } from "./store.js";
import type { AlertRow } from "./tables.js";

const MOST_LOG_LINES = 1000;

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

export interface NotifierOptions extends DestinationOptions, Omit<OutboxOptions, "clock"> {
  clock?: Clock;
}

/** Throws a SetupError for options with which an alert could not be delivered. */
export function createNotifier(options: NotifierOptions): Notifier {
  const { clock = options.db.realClock, logLines = 0 } = options;
  if (!Number.isInteger(logLines) || logLines < 0 || logLines > MOST_LOG_LINES)
    throw new SetupError("--notify-log-lines must be a whole number from 0 to 1,000.");
  const activity: Undelivered = new EventEmitter();
  const outboxes = readDestinations(options, options.sender.policy).map(
    (destination, position) => new Outbox(destination, position, activity, { ...options, clock }),
  );

  function rowOf({ type, data, attempt }: Alert, { position }: Outbox): AlertRow {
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

  return {
    hasDestinations: outboxes.length > 0,
    activity,
    async record(tx, alerts) {
      for (const outbox of outboxes) {
        const wanted = alerts.filter(({ only }) => only === undefined || only === outbox.readers);
        if (wanted.length === 0) continue;
        await insertAlerts(
          tx,
          wanted.map((alert) => rowOf(alert, outbox)),
        );
        outbox.wake();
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
