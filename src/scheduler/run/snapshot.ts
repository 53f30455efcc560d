// The snapshot that an attempt is handed: taken once for its event, and compared with the window of
// the trigger before. Taking one also prunes the schedule's oldest.
import type { ReportSummary } from "../../base/report-summary.js";
import { messageOf } from "../../base/errors.js";
import { type Held, isHeld } from "../../base/held.js";
import type { Session } from "../../db/session.js";
import { cadenceOf, nominalTimes } from "../../time/cadences/cadence.js";
import { FIRST_INSTANT } from "../../time/instant.js";
import type { WindowAnchor } from "../../time/windows/window.js";
import { anchorOf } from "../decide/anchor.js";
import type { Environment } from "../environment.js";
import { eventId, eventIdPrefix } from "../event.js";
import { type Frozen, type Report, type Schedule, TRIGGER_ORIGINS } from "../model.js";
import { findEvents, findEventsOfTriggers, findTriggerEvents } from "../store/events.js";
import { findSpans } from "../store/spans.js";
import { findEventKeys } from "../store/tags.js";
import type { Claim } from "./start.js";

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
    anchor: anchorOf(schedule, report, event),
    dataAt: report.dataAnchor === "SCHEDULED" ? Math.min(event.scheduled, clock.now()) : null,
    eventId: eventId(db.installation, schedule, event),
    eventIdPrefix: eventIdPrefix(db.installation, schedule.tag),
    title: schedule.name,
    isManual: event.origin === "MANUAL",
    previousAnchors: () => previousAnchors(environment, claim, report),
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

/**
 * The anchor of the trigger before. A run by hand may repeat that trigger's window, so it also gets
 * the anchor of the one before that.
 */
async function previousAnchors(
  { db }: Environment,
  { schedule, event }: Claim,
  report: Report,
): Promise<WindowAnchor[]> {
  const anchors: WindowAnchor[] = [];
  let scheduled: number | null = event.scheduled;
  while (anchors.length < (event.origin === "MANUAL" ? 2 : 1)) {
    scheduled = await triggerBefore(db.read, schedule, scheduled);
    if (scheduled === null) break;
    const [own] = await findEventsOfTriggers(db.read, [{ schedule_id: schedule.id, scheduled }]);
    const nominal = own ? own.nominal : nominalTimes(schedule.definition.cadence)(scheduled);
    anchors.push(
      anchorOf(schedule, report, { scheduled, nominal, actual: own?.actual ?? scheduled }),
    );
  }
  return anchors;
}

/**
 * The trigger before this time. It comes from the ledger, which knows earlier cadences, or else
 * from the present cadence.
 */
async function triggerBefore(
  session: Session,
  schedule: Schedule,
  time: number,
): Promise<number | null> {
  const earliest = schedule.prunedBefore ?? FIRST_INSTANT;
  const range = [{ id: schedule.id, earliest, latest: time - 1 }];
  const [[event] = []] = await findTriggerEvents(
    session,
    range,
    TRIGGER_ORIGINS,
    "NEWEST_FIRST",
    1,
  );
  const [[skipped] = []] = await findSpans(session, range, "NEWEST_FIRST", 1);
  const latest = Math.max(event?.scheduled ?? -Infinity, skipped?.last_at ?? -Infinity);
  // The ledger cannot tell if `time` lies inside a span, as a backfilled trigger does, or past the
  // triggers that a pause has left undecided.
  const isKnown = Number.isFinite(latest) && latest < time && (schedule.nextAt ?? Infinity) >= time;
  return isKnown ? latest : cadenceOf(schedule.definition.cadence).previous(time);
}
