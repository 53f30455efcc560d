// What the scheduler needs of filters. It acts on what a caller saved earlier, so it takes none.

import type { ReportSummary } from "../base/report-summary.js";
import { type Caller, TRUSTED } from "../access/caller.js";
import { type Held, isHeld, notFound, quote } from "../base/held.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import type { Records } from "../records/api.js";
import { VersionsRemoved } from "../records/read/version-loader.js";
import { yieldWriteLock } from "../base/slices.js";
import type { Window, WindowAnchor } from "../time/windows/window.js";
import type { Filters, Snapshot, SnapshotRequest } from "./api.js";
import { type DataQuestion, DataWatch } from "./data-watch.js";
import { checkMeasure, definitionToText, noHistoryToAnchor, seesResults } from "./definition.js";
import { comparedWith, previousTotals } from "./previous-totals.js";
import { findFilter, lockFilter } from "./store/filters.js";
import {
  oldSnapshotsOfEvents,
  snapshotOfEvent,
  previousOfEvents,
  snapshotsById,
} from "./store/snapshots.js";
import { type Summary, showSummary } from "./summary/definition.js";

const SNAPSHOT_GONE = notFound(
  null,
  "The event's snapshot has been deleted, so its summary is gone.",
);
const ONLY_A_COUNT = { measures: [{ op: "COUNT" }] } as const;

type Totals = ReportSummary["totals"];

export interface ReportRequest extends SnapshotRequest {
  eventId: string;
  /** What the ids of all of the schedule's events begin with. */
  eventIdPrefix: string;
  /** Heads the report's text. */
  title: string;
  /** Run by hand, so it may repeat the period of the trigger before. */
  isManual: boolean;
  /** Of the triggers before, latest first. The first that has another window is compared with. */
  previousAnchors(): Promise<WindowAnchor[]>;
}

export interface EventSnapshot {
  id: string;
  count: number;
  previousId: string | null;
  window: Window;
  summary?: ReportSummary;
}

export class Reports {
  private readonly watch: DataWatch;

  constructor(
    private readonly db: Database,
    private readonly records: Records,
    private readonly filters: Filters,
  ) {
    this.watch = new DataWatch(records);
  }

  /** Held unless a schedule can report on the filter. It then cannot be deleted until `tx` ends. */
  async checkFilter(
    tx: Session,
    caller: Caller,
    name: string,
    needs: { history?: boolean; measure?: number },
  ): Promise<Held | null> {
    const filter = await lockFilter(tx, name, "share");
    if (!filter || !seesResults(caller, filter))
      return notFound("snapshotFilter", `There is no filter called ${quote(name)}. Save it first.`);
    if (needs.history && !(await this.records.collectionIn(tx, filter.collectionId))?.keepHistory)
      return noHistoryToAnchor(filter.definition);
    return checkMeasure(filter.definition, needs.measure);
  }

  /**
   * Whether an event's report is of data outside the prefix. The schedule's `currentFilter`, as it
   * is defined now, never counts: whoever saved that was allowed to send its data to the action.
   */
  async reportsOutside(
    session: Session,
    prefix: string,
    event: { id: string; filter: string; hasSnapshot: boolean },
    currentFilter: string | null,
  ): Promise<boolean> {
    const snapshot = await snapshotOfEvent(session, event.id);
    // The event still has the count of a deleted snapshot, and nothing says whose data that was.
    if (event.hasSnapshot && !snapshot) return true;
    const source = snapshot ?? (await findFilter(session, event.filter));
    if (!source || seesResults({ ...TRUSTED, prefix }, source)) return false;
    const current = currentFilter === null ? null : await findFilter(session, currentFilter);
    return !current || definitionToText(current.definition) !== definitionToText(source.definition);
  }

  dataEndsEarly(tx: Session, question: DataQuestion): Promise<boolean | null> {
    return this.watch.endsEarly(tx, question);
  }

  /** An event gets one snapshot, however often it asks. */
  async snapshotForEvent(request: ReportRequest): Promise<EventSnapshot | Held> {
    const snapshot =
      (await snapshotOfEvent(this.db.read, request.eventId)) ??
      (await this.filters.freeze(request));
    if (isHeld(snapshot)) return withoutRecordValues(snapshot);
    const found = await previousOfEvents(this.db.read, request.eventIdPrefix, snapshot);
    // If the filter has moved to another collection, the action may have no right to the earlier one.
    const last = found?.collectionId === snapshot.collectionId ? found : null;
    const { id, count, window } = snapshot;
    const taken = { id, count, previousId: last?.id ?? null, window };
    if (!snapshot.definition.summary) return taken;
    const anchors = await request.previousAnchors();
    // A week that is sent again, compared with itself, would pass for a change from the week before.
    const earlier = comparedWith(snapshot, anchors, request.isManual ? null : last);
    try {
      const summary = await this.summaryOf(snapshot, request.title, (own) =>
        previousTotals(this.records, earlier, window, own),
      );
      if (!isHeld(summary)) return { ...taken, summary };
      // So that a retry, after the filter has been mended, does not get this one again.
      await this.filters.discard(id);
      return summary;
    } catch (error) {
      // A snapshot keeps only its own window, so one from an attempt that was cut short may have
      // lost the window before. No action has seen it yet.
      if (!(error instanceof VersionsRemoved)) throw error;
      await this.filters.discard(id);
      return this.snapshotForEvent(request);
    }
  }

  async summaryForEvent(
    snapshotId: string,
    title: string,
    before: Totals | null,
  ): Promise<ReportSummary | Held> {
    const [snapshot] = await snapshotsById(this.db.read, [snapshotId]);
    if (snapshot) return this.summaryOf(snapshot, title, async () => before);
    return SNAPSHOT_GONE;
  }

  /** A report for people to read. A filter with no summary reports its count. */
  async asDocument(
    snapshotId: string,
    title: string,
    before: Totals | null,
  ): Promise<{ heading: string; text: string; csv: string } | Held> {
    const [snapshot] = await snapshotsById(this.db.read, [snapshotId]);
    if (!snapshot) return SNAPSHOT_GONE;
    const summary = await this.withAllWarnings(snapshot);
    if (isHeld(summary)) return summary;
    const { reportHeading, reportText } = await import("./summary/text.js");
    const { writeSummary } = await import("./summary/export.js");
    const { window, definition } = snapshot;
    return {
      heading: reportHeading(title, window, (await snapshot.tally()).dataEndsAt !== null),
      text: reportText(title, window, summary, before),
      csv: writeSummary(summary, window.timeZone, "csv", definition.decimalMark),
    };
  }

  /** Of the events whose ids have that prefix, the snapshots after the newest `keep`. */
  oldSnapshots(
    prefix: string,
    keep: number,
    limit: number,
  ): Promise<{ id: string; eventId: string }[]> {
    return oldSnapshotsOfEvents(this.db.longRead, prefix, keep, limit);
  }

  async pruneSnapshots(ids: readonly string[]): Promise<void> {
    for (const id of ids) {
      await this.filters.discard(id);
      await yieldWriteLock();
    }
  }

  private async summaryOf(
    snapshot: Snapshot,
    title: string,
    totalsBefore: (own: Summary) => Promise<Totals | null>,
  ): Promise<ReportSummary | Held> {
    const summary = await this.withAllWarnings(snapshot);
    if (isHeld(summary)) return summary;
    const before = await totalsBefore(summary);
    const { reportText } = await import("./summary/text.js");
    const text = reportText(title, snapshot.window, summary, before);
    return { ...showSummary(summary), previousTotals: before, text };
  }

  /** A report has nowhere but its summary to show the warnings about its data and its conditions. */
  private async withAllWarnings(snapshot: Snapshot): Promise<Summary | Held> {
    const own = await this.filters.summary(
      snapshot,
      snapshot.definition.summary ? null : ONLY_A_COUNT,
    );
    if (isHeld(own)) return withoutRecordValues(own);
    const all = [...(await snapshot.tally()).warnings, ...own.warnings];
    const warnings = all.filter(
      (each, index) => all.findIndex(({ message }) => message === each.message) === index,
    );
    return { ...own, warnings };
  }
}

/**
 * An ambiguity is explained by quoting a record. This Held becomes the event's error, which a token
 * can read without any right to the collection.
 */
function withoutRecordValues(held: Held): Held {
  if (held.reason !== "AMBIGUOUS") return held;
  const message = `A value in the records can be read in two ways. Give the filter a ${held.field}, or run the filter to see the value.`;
  return { ...held, message };
}
