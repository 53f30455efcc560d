// The outbox behind --notify. It keeps real time, and an alert may arrive twice or out of order.
// A receiver of Duly's own format gets each alert by itself. A chat gets one message at a time
// from all servers together, and at most one a minute for each type of alert.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import pLimit from "p-limit";
import type { Delivery } from "../actions/webhook/reply.js";
import type { Destination, Sender } from "../actions/webhook/sender.js";
import type { Logger } from "../base/logger.js";
import { Loop } from "../base/loop.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import type { Clock } from "../time/clock.js";
import { type DestinationOptions, readDestination } from "./destination.js";
import type { AlertFormat } from "./format-names.js";
import { messageFor } from "./formats.js";
import * as store from "./store.js";
import type { AlertRow } from "./tables.js";

const BATCH = 16;
const TIMEOUT_MS = 15_000;
const LEASE_MS = 30_000;
/** Finds retries, other servers' alerts, and one whose commit came after the wake-up. */
const POLL_MS = 1000;
const MAX_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;
const GATHER_MS = 60_000;
const MOST_GATHERED = 5000;
/** Slack takes one message a second. */
const BETWEEN_MESSAGES_MS = 1000;

export interface Alert {
  type: string;
  /** `formats.ts` makes the alert's text from its `schedule` or `task`, and `message` or `error`. */
  data: object;
}

export interface Notifier {
  /** For metrics: alerts that this server tried to send and could not. */
  readonly activity: EventEmitter<{ undelivered: [outcome: "RETRYING" | "GIVEN_UP"] }>;
  /** Stores alerts in the caller's transaction, so that they are sent only if it commits. */
  record(tx: Session, alerts: readonly Alert[]): Promise<void>;
  start(): void;
  /** Sends every alert that is due. */
  tick(): Promise<void>;
  close(): Promise<void>;
}

export interface NotifierOptions extends DestinationOptions {
  db: Database;
  sender: Sender;
  /** Without one, nothing is stored or sent. */
  url?: string | null;
  log: Logger;
  clock?: Clock;
}

/** The alerts that one message tells of. */
type Group = [AlertRow, ...AlertRow[]];

/** Throws a SetupError for options with which no alert could be delivered. */
export function createNotifier(options: NotifierOptions): Notifier {
  const { url, sender } = options;
  if (url) return new Outbox(readDestination(url, options, sender.policy), options);
  const done = (): Promise<void> => Promise.resolve();
  return { activity: new EventEmitter(), record: done, start: () => {}, tick: done, close: done };
}

/** How long to wait after a failed attempt, or null to give up: after about a day, or a 410. */
function waitAfter(attempts: number, delivery: Delivery): number | null {
  if (delivery.final || attempts >= MAX_ATTEMPTS) return null;
  return Math.max(
    delivery.retryAfterMs ?? 0,
    Math.min(1000 * 2 ** (attempts - 1), LONGEST_WAIT_MS),
  );
}

class Outbox implements Notifier {
  readonly activity: Notifier["activity"] = new EventEmitter();
  private readonly sending = new Set<AbortController>();
  private readonly ticks = pLimit(1);
  private readonly format: AlertFormat;
  private readonly clock: Clock;
  private readonly loop: Loop;
  private closed = false;

  constructor(
    private readonly destination: Destination,
    private readonly options: NotifierOptions,
  ) {
    this.format = options.format ?? "duly";
    this.clock = options.clock ?? options.db.realClock;
    this.loop = new Loop("Sending alerts", () => this.tick().then(() => POLL_MS), options.log);
  }

  async record(tx: Session, alerts: readonly Alert[]): Promise<void> {
    if (alerts.length === 0) return;
    const now = this.clock.now();
    const fresh = { created_at: now, due_at: now, attempts: 0 };
    const rows = alerts.map(({ type, data }) => {
      return { id: `alert_${randomUUID()}`, type, data: JSON.stringify(data), ...fresh };
    });
    await store.insertAlerts(tx, rows);
    this.loop.wake();
  }

  start(): void {
    this.loop.start();
  }

  tick(): Promise<void> {
    return this.ticks(async () => {
      while (!this.closed && (await store.firstDueType(this.options.db.read, this.clock.now()))) {
        if (!(await (this.format === "duly" ? this.sendEach() : this.sendGathered()))) return;
      }
    });
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const controller of this.sending) controller.abort("Duly is shutting down.");
    await Promise.all([this.loop.stop(), this.ticks(() => {})]);
  }

  /** False if another server was first. */
  private async sendEach(): Promise<boolean> {
    const { db } = this.options;
    const alerts = await db.write((tx) => {
      const now = this.clock.now();
      return store.claimAlerts(tx, { now, until: now + LEASE_MS, limit: BATCH });
    });
    if (alerts.length === 0) return false;
    const retries = await Promise.all(
      alerts.map(async (alert) => this.retriesOf([alert], await this.send([alert]))),
    );
    await db.write((tx) => settle(tx, alerts, retries.flat()));
    return true;
  }

  /** False if another server was first. */
  private async sendGathered(): Promise<boolean> {
    const { db } = this.options;
    const [first, ...rest] = await db.write(async (tx) => {
      await store.lockPauses(tx);
      const now = this.clock.now();
      const type = await store.firstDueType(tx, now);
      if (type === null) return [];
      const until = now + LEASE_MS;
      const alerts = await store.claimAlerts(tx, { now, until, limit: MOST_GATHERED, type });
      if (alerts.length > 0) await store.pause(tx, store.ALL_TYPES, until);
      return alerts;
    });
    if (!first) return false;
    const group: Group = [first, ...rest];
    group.sort((left, right) => left.created_at - right.created_at);
    const delivery = await this.send(group);
    const retries = this.retriesOf(group, delivery);
    await db.write(async (tx) => {
      const now = this.clock.now();
      // A 429 is about the whole channel, so it stops every type.
      const wait = Math.max(BETWEEN_MESSAGES_MS, delivery.retryAfterMs ?? 0);
      await store.pause(tx, store.ALL_TYPES, now + wait);
      if (delivery.error === null) await store.pause(tx, first.type, now + GATHER_MS);
      await settle(tx, group, retries);
    });
    return true;
  }

  private async send(group: Group): Promise<Delivery> {
    if (this.closed) return { error: "Duly is shutting down." };
    const controller = new AbortController();
    const timeout = `Timed out after ${TIMEOUT_MS / 1000}s.`;
    const deadline = setTimeout(() => controller.abort(timeout), TIMEOUT_MS);
    const message = messageFor(this.format, group);
    this.sending.add(controller);
    const delivery = await this.options.sender.send(this.destination, message, controller.signal);
    this.sending.delete(controller);
    clearTimeout(deadline);
    // Discord restricts a caller that keeps using a deleted webhook.
    const isDeleted = this.format === "discord" && delivery.httpStatus === 404;
    return isDeleted ? { ...delivery, final: true } : delivery;
  }

  /** Those of the alerts that will be sent again, each with the time for that. */
  private retriesOf(group: Group, delivery: Delivery): AlertRow[] {
    const { error } = delivery;
    const now = this.clock.now();
    if (error === null) return [];
    if (this.closed) return group.map((alert) => ({ ...alert, due_at: now }));
    const { log } = this.options;
    const retries = group.flatMap((alert) => {
      const { id, type, attempts, data } = alert;
      const waitMs = waitAfter(attempts, delivery);
      this.activity.emit("undelivered", waitMs === null ? "GIVEN_UP" : "RETRYING");
      if (waitMs !== null) return { ...alert, due_at: now + waitMs };
      log.error({ alert: id, type, attempts, error, data }, "Gave up on an alert");
      return [];
    });
    if (retries[0]) {
      const { id, type, attempts } = retries[0];
      const fields = { alert: id, type, attempts, error, count: retries.length };
      log.warn(fields, "An alert was not delivered and will be retried");
    }
    return retries;
  }
}

async function settle(tx: Session, claimed: AlertRow[], retries: AlertRow[]): Promise<void> {
  const kept = new Set(retries.map(({ id }) => id));
  await store.deleteAlerts(
    tx,
    claimed.map(({ id }) => id).filter((id) => !kept.has(id)),
  );
  await store.postponeAlerts(tx, retries);
}
