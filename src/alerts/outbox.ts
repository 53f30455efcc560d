// Delivers the stored alerts of one destination. It keeps real time, and an alert may arrive twice.
// A receiver of Duly's own format gets each alert by itself, in any order. A chat or a mailbox gets
// one message at a time from all servers together, and each type begins at most one a minute.
import type { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import type { AttemptKey } from "../actions/logs/store.js";
import type { Delivery } from "../actions/webhook/reply.js";
import type { Sender } from "../actions/webhook/sender.js";
import type { Logger } from "../base/logger.js";
import { Loop } from "../base/loop.js";
import { yieldEventLoop } from "../base/slices.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import { sendMail } from "../mail/send.js";
import type { Clock } from "../time/clock.js";
import type { Destination } from "./destination.js";
import { bodyFor, type Digest, type Entry, mailFor, OUTPUT, RECOVERED } from "./formats.js";
import * as store from "./store.js";
import type { AlertRow } from "./tables.js";

/** How many alerts a receiver of Duly's own format is sent at once. */
const BATCH = 16;
const TIMEOUT_MS = 15_000;
const LEASE_MS = 30_000;
/** Finds retries, other servers' alerts, and one whose commit came after the wake-up. */
const POLL_MS = 1000;
const MAX_ATTEMPTS = 36;
const LONGEST_WAIT_MS = 3_600_000;
const GATHER_MS = 60_000;
/** One message counts up to this many alerts, and lists only the first. */
const MOST_GATHERED = 100_000;
const MOST_LISTED = 100;
const ALERTS_PER_SLICE = 1000;
/** Slack takes one message a second. */
const BETWEEN_MESSAGES_MS = 1000;
const SHUTTING_DOWN = "Duly is shutting down.";

export type Undelivered = EventEmitter<{ undelivered: [outcome: "RETRYING" | "GIVEN_UP"] }>;

export interface OutboxOptions {
  db: Database;
  sender: Sender;
  log: Logger;
  clock: Clock;
  /** Brings in the alerts that other processes have left. */
  collect(this: void): Promise<void>;
  /** How many of its log's last lines an alert about an attempt quotes. */
  logLines?: number;
  readLogs?(this: void, attempts: readonly AttemptKey[]): Promise<(string | null)[]>;
}

/** The alerts that one message tells of. */
type Group = [AlertRow, ...AlertRow[]];

/** How long to wait after a failed attempt, or null to give up: after about a day, or for good. */
function waitAfter(attempts: number, delivery: Delivery): number | null {
  if (delivery.final || attempts >= MAX_ATTEMPTS) return null;
  return Math.max(
    delivery.retryAfterMs ?? 0,
    Math.min(1000 * 2 ** (attempts - 1), LONGEST_WAIT_MS),
  );
}

/** Within one millisecond, a problem begins before it ends. */
function inOrder(left: AlertRow, right: AlertRow): number {
  const isEnd = ({ type }: AlertRow): number => Number(type === RECOVERED);
  return left.created_at - right.created_at || isEnd(left) - isEnd(right);
}

function countByType(group: Group): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { type } of group) counts.set(type, (counts.get(type) ?? 0) + 1);
  return counts;
}

export class Outbox {
  readonly readers: "people" | "programs";
  private readonly closing = new AbortController();
  private readonly sending = new Set<AbortController>();
  private readonly ticks = pLimit(1);
  private readonly unstored = pLimit(1);
  private readonly loop: Loop;

  /** `position` is the destination's place in the list, under which its alerts are stored. */
  constructor(
    private readonly destination: Destination,
    readonly position: number,
    private readonly activity: Undelivered,
    private readonly options: OutboxOptions,
  ) {
    this.readers = destination.format === "duly" ? "programs" : "people";
    this.loop = new Loop("Sending alerts", () => this.tick().then(() => POLL_MS), options.log);
  }

  start(): void {
    this.loop.start();
  }

  wake(): void {
    this.loop.wake();
  }

  tick(): Promise<void> {
    const { db, clock, collect } = this.options;
    return this.ticks(async () => {
      while (!this.isClosed) {
        await collect();
        if (!(await store.firstDueType(db.read, this.position, clock.now()))) return;
        if (!(await (this.readers === "programs" ? this.sendEach() : this.sendGathered()))) return;
        await yieldEventLoop();
      }
    });
  }

  /** Tries as often as for a stored alert, and keeps the order of the calls. */
  sendUnstored(alert: AlertRow): void {
    const { signal } = this.closing;
    void this.unstored(async () => {
      for (let attempts = 1; !this.isClosed; attempts++) {
        const tried: Group = [{ ...alert, attempts }];
        const [retry] = this.retriesOf(tried, await this.send(tried));
        if (!retry) return;
        await sleep(retry.due_at - this.options.clock.now(), null, { signal }).catch(() => {});
      }
    });
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const controller of this.sending) controller.abort(SHUTTING_DOWN);
    await Promise.all([this.loop.stop(), this.ticks(() => {}), this.unstored(() => {})]);
  }

  private get isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  private claim(tx: Session, limit: number, types?: store.Types): Promise<AlertRow[]> {
    const now = this.options.clock.now();
    return store.claimAlerts(tx, this.position, { now, until: now + LEASE_MS, limit, types });
  }

  /** False if another server was first. */
  private async sendEach(): Promise<boolean> {
    const alerts = await this.options.db.write((tx) => this.claim(tx, BATCH));
    const retries = await Promise.all(
      alerts.map(async (alert) => this.retriesOf([alert], await this.send([alert]))),
    );
    await this.settle(alerts, retries.flat());
    return alerts.length > 0;
  }

  /** False if another server was first. */
  private async sendGathered(): Promise<boolean> {
    const { db, clock } = this.options;
    const group = await this.gather();
    if (!group) return false;
    const delivery = await this.send(group);
    const retries = this.retriesOf(group, delivery);
    await this.settle(group, retries);
    await db.write(async (tx) => {
      const now = clock.now();
      // Every type waits for a retry, so that none passes it. A 429 is about the whole channel too.
      const wait = Math.max(BETWEEN_MESSAGES_MS, delivery.retryAfterMs ?? 0);
      const until = retries.reduce((latest, { due_at }) => Math.max(latest, due_at), now + wait);
      await store.pause(tx, this.position, store.ALL_TYPES, until);
      if (delivery.error !== null) return;
      for (const type of countByType(group).keys())
        await store.pause(tx, this.position, type, now + GATHER_MS);
    });
    return true;
  }

  /**
   * Keeps other servers from sending to this destination, and claims the due alerts of one type.
   * While the end of a problem waits, it claims all that tell of problems, so that they keep their order.
   */
  private async gather(): Promise<Group | null> {
    const { db, clock } = this.options;
    const type = await db.write(async (tx) => {
      await store.lockPauses(tx, this.position);
      const due = await store.firstDueType(tx, this.position, clock.now());
      if (due) await store.pause(tx, this.position, store.ALL_TYPES, clock.now() + LEASE_MS);
      return due;
    });
    if (type === null) return null;
    // A count is no substitute for what a command printed, so every such alert is listed.
    const most = type === OUTPUT ? MOST_LISTED : MOST_GATHERED;
    const limit = Math.min(most, ALERTS_PER_SLICE);
    const isMixed = type !== OUTPUT && (await store.hasAlerts(db.read, this.position, RECOVERED));
    const types: store.Types = isMixed ? ["<>", OUTPUT] : ["=", type];
    const alerts: AlertRow[] = [];
    while (alerts.length < most) {
      const slice = await db.write((tx) => this.claim(tx, limit, types));
      alerts.push(...slice);
      if (slice.length < limit) break;
      await yieldEventLoop();
    }
    const [first, ...rest] = alerts.sort(inOrder);
    return first ? [first, ...rest] : null;
  }

  private async send(group: Group): Promise<Delivery> {
    const digest = {
      entries: await this.withLogs(group),
      count: group.length,
      byType: countByType(group),
    };
    if (this.isClosed) return { error: SHUTTING_DOWN };
    const controller = new AbortController();
    const timeout = `Timed out after ${TIMEOUT_MS / 1000}s.`;
    const deadline = setTimeout(() => controller.abort(timeout), TIMEOUT_MS);
    this.sending.add(controller);
    const delivery = await this.deliver(digest, controller.signal);
    this.sending.delete(controller);
    clearTimeout(deadline);
    return delivery;
  }

  private async deliver(digest: Digest, signal: AbortSignal): Promise<Delivery> {
    const { destination } = this;
    if (destination.format === "mail") {
      const { server } = destination;
      const outcome = await sendMail(server, { ...mailFor(digest), to: server.to }, signal);
      // The alert waits for the operator to correct the password, as it does after a 401.
      return { error: outcome.error, final: outcome.final && !outcome.refusedSignIn };
    }
    const { format, receiver } = destination;
    return this.options.sender.send(receiver, bodyFor(format, digest), signal);
  }

  /** Logs are read only now, so that no secret in them is stored twice or logged with an alert. */
  private async withLogs(group: Group): Promise<Digest["entries"]> {
    const { logLines = 0, readLogs } = this.options;
    const lines = group[0].type === OUTPUT ? Infinity : logLines;
    const listed = group.slice(0, MOST_LISTED);
    const quoting = lines === 0 ? [] : listed.filter(({ log_of }) => log_of !== null);
    const keys = quoting.map(({ log_of }) => JSON.parse(log_of as string) as AttemptKey);
    const logs = (await readLogs?.(keys)) ?? [];
    return listed.map((alert) => {
      const log = logs[quoting.indexOf(alert)]?.trimEnd();
      return { ...alert, log: log ? log.split("\n").slice(-lines).join("\n") : null };
    }) as [Entry, ...Entry[]];
  }

  /** Those of the alerts that will be sent again, each with the time for that. */
  private retriesOf(group: Group, delivery: Delivery): AlertRow[] {
    const { error } = delivery;
    const { clock, log } = this.options;
    const now = clock.now();
    if (error === null) return [];
    if (this.isClosed) return group.map((alert) => ({ ...alert, due_at: now }));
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

  /** Deletes the claimed alerts, but for those that are to be sent again. */
  private async settle(claimed: readonly AlertRow[], retries: readonly AlertRow[]): Promise<void> {
    const kept = new Map(retries.map((alert) => [alert.id, alert]));
    for (let from = 0; from < claimed.length; from += ALERTS_PER_SLICE) {
      const ids = claimed.slice(from, from + ALERTS_PER_SLICE).map(({ id }) => id);
      await this.options.db.write(async (tx) => {
        await store.deleteAlerts(
          tx,
          ids.filter((id) => !kept.has(id)),
        );
        await store.postponeAlerts(
          tx,
          ids.flatMap((id) => kept.get(id) ?? []),
        );
      });
      await yieldEventLoop();
    }
  }
}
