// The outbox behind --notify. It keeps real time, and an alert may arrive twice or out of order.
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Delivery } from "../actions/webhook/reply.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { SetupError } from "../base/errors.js";
import { isHeld } from "../base/held.js";
import type { Logger } from "../base/logger.js";
import { Loop } from "../base/loop.js";
import type { Clock } from "../time/clock.js";
import * as store from "./alert-store.js";
import type { Sender } from "../actions/webhook/sender.js";
import type { AlertRow } from "./tables.js";
import {
  defineWebhook,
  isValidSecret,
  SECRET_FORMAT,
  type WebhookTarget,
} from "../actions/webhook/target.js";

const BATCH = 16;
const TIMEOUT_MS = 15_000;
const LEASE_MS = 30_000;
/** Finds retries, other servers' alerts, and one whose commit came after the wake-up. */
const POLL_MS = 1000;
const MAX_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;

export interface Alert {
  type: string;
  data: object;
}

export interface Notifier {
  /** Stores alerts in the caller's transaction, so that they are sent only if it commits. */
  record(tx: Session, alerts: readonly Alert[]): Promise<void>;
  start(): void;
  /** Sends every alert that is due. */
  tick(): Promise<void>;
  close(): Promise<void>;
}

export interface NotifierOptions {
  db: Database;
  sender: Sender;
  /** Without one, nothing is stored or sent. */
  url?: string | null;
  secret?: string | null;
  log: Logger;
  clock?: Clock;
}

/** Throws a SetupError for a URL or secret with which no alert could be delivered. */
export function createNotifier(options: NotifierOptions): Notifier {
  const { url, secret, sender } = options;
  if (!url) {
    const done = (): Promise<void> => Promise.resolve();
    return { record: done, start: () => {}, tick: done, close: done };
  }
  if (!secret || !isValidSecret(secret)) {
    throw new SetupError(
      `--notify needs DULY_NOTIFY_SECRET, set to ${SECRET_FORMAT}. Make one with: echo whsec_$(openssl rand -base64 32)`,
    );
  }
  const target = defineWebhook({ url, secret }, null, sender.policy);
  if (isHeld(target)) throw new SetupError(`Cannot use the --notify URL. ${target.message}`);
  return new Outbox(target, options.clock ?? options.db.realClock, options);
}

/** How long to wait after a failed attempt, or null to give up: after about a day, or a 410. */
export function waitAfter(attempts: number, outcome: Delivery): number | null {
  if (outcome.final || attempts >= MAX_ATTEMPTS) return null;
  return Math.max(outcome.retryAfterMs ?? 0, Math.min(1000 * 2 ** (attempts - 1), LONGEST_WAIT_MS));
}

class Outbox implements Notifier {
  private readonly sending = new Set<AbortController>();
  private readonly ticks = pLimit(1);
  private readonly loop: Loop;
  private closed = false;

  constructor(
    private readonly target: WebhookTarget,
    private readonly clock: Clock,
    private readonly options: NotifierOptions,
  ) {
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
    return this.ticks(() => this.sendAllDue());
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const controller of this.sending) controller.abort("Duly is shutting down.");
    await Promise.all([this.loop.stop(), this.ticks(() => {})]);
  }

  private async sendAllDue(): Promise<void> {
    const { db } = this.options;
    while (!this.closed && (await store.isAnyAlertDue(db.read, this.clock.now()))) {
      const alerts = await db.write((tx) => {
        const now = this.clock.now();
        return store.claimAlerts(tx, { now, until: now + LEASE_MS, limit: BATCH });
      });
      if (alerts.length === 0) return;
      const retries = await Promise.all(alerts.map((alert) => this.deliver(alert)));
      const finished = alerts.filter((_, index) => retries[index] === null).map(({ id }) => id);
      const postponed = retries.filter((retry) => retry !== null);
      await db.write(async (tx) => {
        await store.deleteAlerts(tx, finished);
        await store.postponeAlerts(tx, postponed);
      });
    }
  }

  /** The alert with the time of its next attempt, or null when there will be none. */
  private async deliver(alert: AlertRow): Promise<AlertRow | null> {
    const outcome = this.closed ? null : await this.send(alert);
    if (outcome?.error === null) return null;
    if (!outcome || this.closed) return { ...alert, due_at: this.clock.now() };
    const fields = { alert: alert.id, type: alert.type, attempts: alert.attempts };
    const waitMs = waitAfter(alert.attempts, outcome);
    const { log } = this.options;
    if (waitMs === null) {
      log.error({ ...fields, error: outcome.error, data: alert.data }, "Gave up on an alert");
      return null;
    }
    log.warn({ ...fields, error: outcome.error }, "An alert was not delivered and will be retried");
    return { ...alert, due_at: this.clock.now() + waitMs };
  }

  private async send({ id, type, data, created_at }: AlertRow): Promise<Delivery> {
    const controller = new AbortController();
    const timeout = `Timed out after ${TIMEOUT_MS / 1000}s.`;
    const deadline = setTimeout(() => controller.abort(timeout), TIMEOUT_MS);
    const timestamp = new Date(created_at).toISOString();
    const message = { id, type, timestamp, data: JSON.parse(data) as unknown };
    this.sending.add(controller);
    const outcome = await this.options.sender.send(this.target, message, controller.signal);
    this.sending.delete(controller);
    clearTimeout(deadline);
    return outcome;
  }
}
