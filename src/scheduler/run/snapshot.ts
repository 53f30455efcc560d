// The snapshot that an attempt is handed: taken once for its event, and compared with the event of
// the trigger before. Taking one also prunes the schedule's oldest.
import type { ReportSummary } from "../../base/report-summary.js";
import { messageOf } from "../../base/errors.js";
import { type Held, isHeld } from "../../base/held.js";
import { cadenceOf } from "../../time/cadences/cadence.js";
import { FIRST_INSTANT } from "../../time/instant.js";
import type { Environment } from "../environment.js";
import { eventId, eventIdPrefix } from "../event.js";
import type { Frozen, Report } from "../model.js";
import { findEvents, findTriggerEvents } from "../store/events.js";
import { findSpans } from "../store/spans.js";
import { findEventKeys } from "../store/tags.js";
import { anchorOf, type Claim } from "./claim.js";

/** Each event prunes at most this many, so that a long backlog delays no one report for long. */
const PRUNED_AT_ONCE = 100;

/** What an attempt is handed. The summary may be large, so the event's row does not keep it. */
export interface Prepared extends Frozen {
  summary?: ReportSummary;
}

export async function takeSnapshot(
  environment: Environment,
  claim: Claim,
  report: Report,
): Promise<Prepared | Held> {
  const { db, clock, snapshots } = environment;
  const { schedule, event } = claim;
  const taken = await snapshots.snapshotForEvent({
    filter: report.snapshotFilter ?? "",
    anchor: anchorOf(report, event),
    dataAt: report.dataAnchor === "SCHEDULED" ? Math.min(event.scheduled, clock.now()) : null,
    eventId: eventId(db.installation, schedule, event),
    title: schedule.name,
    isManual: event.origin === "MANUAL",
    previousEventId: () => previousEventId(environment, claim),
  });
  if (isHeld(taken)) return taken;
  const { window, summary, ...snapshot } = taken;
  return { window, snapshot, summary, previousTotals: summary?.previousTotals };
}

/** For a later attempt. A snapshot never changes, so its summary comes out the same. */
export async function withSummary(
  { snapshots }: Environment,
  { schedule }: Claim,
  frozen: Frozen,
): Promise<Prepared | Held> {
  const { snapshot, previousTotals } = frozen;
  if (!snapshot || previousTotals === undefined) return frozen;
  const summary = await snapshots.summaryForEvent(snapshot.id, schedule.name, previousTotals);
  return isHeld(summary) ? summary : { ...frozen, summary };
}

/** Never rejects: what is left is pruned by the next event. An unfinished event keeps its snapshot. */
export async function pruneSnapshots(
  { db, log, snapshots }: Environment,
  { schedule }: Claim,
): Promise<void> {
  const { keepSnapshots } = schedule.definition;
  if (keepSnapshots === null) return;
  try {
    const prefix = eventIdPrefix(db.installation, schedule.tag);
    const old = await snapshots.oldSnapshots(prefix, keepSnapshots, PRUNED_AT_ONCE);
    const keys = await findEventKeys(
      db.read,
      db.installation,
      old.map((each) => each.eventId),
    );
    const events = (await findEvents(db.read, keys)).filter((event) => event !== null);
    const unfinished = events.filter(({ finished_at }) => finished_at === null);
    const inUse = new Set(unfinished.map((event) => eventId(db.installation, schedule, event)));
    await snapshots.pruneSnapshots(
      old.filter((each) => !inUse.has(each.eventId)).map(({ id }) => id),
    );
  } catch (error) {
    log.warn({ schedule: schedule.name, error: messageOf(error) }, "Could not prune snapshots");
  }
}

/** The id that an event of the trigger before has, if that trigger was not skipped. */
async function previousEventId(
  { db }: Environment,
  { schedule, event }: Claim,
): Promise<string | null> {
  const earlier = [{ id: schedule.id, earliest: FIRST_INSTANT, latest: event.scheduled - 1 }];
  const origins = ["ON_TIME", "REPLAY", "BACKFILL"] as const;
  const [[latest] = []] = await findTriggerEvents(db.read, earlier, origins, "NEWEST_FIRST", 1);
  const [[skipped] = []] = await findSpans(db.read, earlier, "NEWEST_FIRST", 1);
  if (skipped && skipped.last_at > (latest?.scheduled ?? -Infinity)) return null;
  // Where `--keep` has pruned that event, the cadence still tells its time, and its snapshot stays.
  const scheduled =
    latest?.scheduled ?? cadenceOf(schedule.definition.cadence).previous(event.scheduled);
  if (scheduled === null) return null;
  return eventId(db.installation, schedule, { scheduled, serial: schedule.triggerSerial });
}
