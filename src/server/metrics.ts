import type * as PromClient from "prom-client";
import { loadPromClient } from "../base/libraries.cjs";
import { unlessSlower } from "../base/timeout.js";
import type { Services } from "../app/services.js";
import { SCHEDULE_STATES } from "../scheduler/model.js";
import type { Readiness } from "./health.js";
import type { Reply } from "./reply.js";

const OUTCOMES = ["ON_TIME", "REPLAYED", "SKIPPED"];
const STATUSES = ["SUCCEEDED", "FAILED", "CANCELLED"];
const DELAY_BUCKETS = [0.005, 0.025, 0.1, 0.25, 1, 5, 15, 60, 300, 1800, 7200];
const STATS_TIMEOUT_MS = 5000;

/** What this process has done since it started. */
class Counters {
  readonly registry: PromClient.Registry;
  readonly triggers: PromClient.Counter;
  readonly finished: PromClient.Counter;
  readonly undelivered: PromClient.Counter;
  readonly growing: PromClient.Counter;
  readonly startDelay: PromClient.Histogram;

  constructor(taskFiles: readonly string[]) {
    const { Counter, Histogram, Registry } = loadPromClient();
    this.registry = new Registry();
    const registers = [this.registry];
    this.triggers = new Counter({
      name: "duly_triggers_total",
      help: "Triggers that this server settled.",
      labelNames: ["outcome"],
      registers,
    });
    this.finished = new Counter({
      name: "duly_events_finished_total",
      help: "Events that this server finished.",
      labelNames: ["status"],
      registers,
    });
    this.undelivered = new Counter({
      name: "duly_alerts_undelivered_total",
      help: "Times that this server could not deliver an alert.",
      labelNames: ["outcome"],
      registers,
    });
    this.growing = new Counter({
      name: "duly_task_growing_total",
      help: "Processes that this server replaced because their task kept growing.",
      labelNames: ["task"],
      registers,
    });
    this.startDelay = new Histogram({
      name: "duly_start_delay_seconds",
      help: "From when an event was due to its first attempt.",
      buckets: DELAY_BUCKETS,
      registers,
    });
    // Prometheus sees no increase in a series that first appears at one.
    for (const outcome of OUTCOMES) this.triggers.inc({ outcome }, 0);
    for (const outcome of ["RETRYING", "GIVEN_UP"]) this.undelivered.inc({ outcome }, 0);
    for (const status of STATUSES) this.finished.inc({ status }, 0);
    for (const task of taskFiles) this.growing.inc({ task }, 0);
  }
}

export function createMetrics(
  { alerts, problems, scheduler, tasks }: Services,
  readiness: Readiness,
  openSubscriptions: () => number,
): () => Promise<Reply> {
  let loaded: Counters | undefined;
  const taskFiles = tasks.names.filter((name) => tasks.fileOf(name) !== null);
  const counters = (): Counters => (loaded ??= new Counters(taskFiles));
  scheduler.activity.on("triggers", (outcome, count) =>
    counters().triggers.inc({ outcome }, count),
  );
  scheduler.activity.on("started", (delayMs) => counters().startDelay.observe(delayMs / 1000));
  scheduler.activity.on("finished", (status) => counters().finished.inc({ status }));
  alerts.activity.on("undelivered", (outcome) => counters().undelivered.inc({ outcome }));
  tasks.activity.on("growing", ({ task }) => counters().growing.inc({ task }));

  return async () => {
    const [fault, stats, counts] = await Promise.all([
      readiness(),
      unlessSlower(STATS_TIMEOUT_MS, scheduler.stats()).catch(() => null),
      unlessSlower(STATS_TIMEOUT_MS, problems.counts()).catch(() => null),
    ]);
    const { Gauge, Registry } = loadPromClient();
    // Gauges are made for each scrape, so that one which cannot be read is absent, never stale.
    const registry = Registry.merge([counters().registry]);
    const gauge = (name: string, help: string, labelNames: string[] = []): PromClient.Gauge =>
      new Gauge({ name, help, labelNames, registers: [registry] });

    gauge("duly_ready", "1 while /readyz succeeds.").set(fault === null ? 1 : 0);
    gauge("duly_subscriptions", "Open subscriptions on this server.").set(openSubscriptions());
    gauge("process_resident_memory_bytes", "Resident memory.").set(process.memoryUsage.rss());
    if (stats) {
      const schedules = gauge("duly_schedules", "Schedules in the database.", ["state"]);
      for (const state of SCHEDULE_STATES) schedules.set({ state }, stats.schedules[state]);
      gauge("duly_oldest_pending_seconds", "How long the oldest pending event has waited.").set(
        stats.oldestPendingMs / 1000,
      );
    }
    if (counts) {
      const open = gauge("duly_problems", "What needs a person. All is well at 0.", ["code"]);
      for (const [code, count] of counts.byCode) open.set({ code }, count);
    }
    if (stats && counts?.unhealthy) {
      const byHealth = gauge("duly_schedules_by_health", "Schedules in the database.", ["health"]);
      const sum = (each: object): number =>
        Object.values(each).reduce((a: number, b: number) => a + b, 0);
      const all = { OK: sum(stats.schedules) - sum(counts.unhealthy), ...counts.unhealthy };
      for (const [health, count] of Object.entries(all)) byHealth.set({ health }, count);
    }
    const headers = { "content-type": registry.contentType, "cache-control": "no-store" };
    return { status: 200, headers, body: await registry.metrics() };
  };
}
