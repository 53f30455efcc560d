// The one place that decides whether this server understands a stored definition. During an upgrade
// a newer server may store a kind or a field that this one lacks. Such a schedule is left to a server
// that has it: here it is shown, but never planned, run or changed.
import type { Actions } from "../actions/kind.js";
import { conflict, type Held, quote } from "../base/held.js";
import { usesOnly } from "../base/stored.js";
import type { Session } from "../db/session.js";
import { understandsCadence } from "../time/cadences/cadence.js";
import { stopwatch } from "../time/clock.js";
import { FIELD_NAMES } from "./decide/fields.js";
import { ANCHORS, CATCH_UP_MODES, type Definition, OVERLAPS, type Schedule } from "./model.js";
import { findSchedules } from "./store/schedules.js";

const DEFINITION_FIELDS = [
  ...FIELD_NAMES,
  "cadence",
  "catchUp",
  "action",
  "report",
  "tenantPrefix",
];
const REPORT_FIELDS = ["window", "snapshotFilter", "anchor", "dataAnchor"];
const WINDOW_FIELDS = [
  "last",
  "unit",
  "includeCurrent",
  "from",
  "to",
  "timeZone",
  "weekStart",
  "fiscalYearStartMonth",
];
/** How soon it notices that a schedule which it left alone was saved in a form that it knows. */
const LOOK_AGAIN_MS = 5000;

export class DefinitionReader {
  private readonly unknown = new Set<number>();
  private lookedAt = -Infinity;

  constructor(private readonly actions: Pick<Actions, "knows">) {}

  /** The schedules that it has met and does not understand. Loops leave them out of their queries. */
  get leftAlone(): number[] {
    return [...this.unknown];
  }

  understands = ({ id, definition }: Schedule): boolean => {
    const isKnown = this.knows(definition);
    if (isKnown) this.unknown.delete(id);
    else this.unknown.add(id);
    return isKnown;
  };

  /** The answer to a request that would change a schedule that it does not understand. */
  refusal(schedule: Schedule): Held | null {
    if (this.understands(schedule)) return null;
    return conflict(
      "name",
      `${quote(schedule.name)} uses something that this server does not understand. Send the request to a server of a later release.`,
    );
  }

  /** Reads the schedules that it left alone again, unless it did so a moment ago. */
  async lookAgain(session: Session): Promise<void> {
    if (this.unknown.size === 0 || stopwatch() - this.lookedAt < LOOK_AGAIN_MS) return;
    const ids = this.leftAlone;
    const schedules = await findSchedules(session, { ids });
    for (const id of ids) this.unknown.delete(id);
    schedules.forEach(this.understands);
    this.lookedAt = stopwatch();
  }

  private knows(definition: Definition): boolean {
    const { cadence, catchUp, overlap, action, report } = definition;
    return (
      usesOnly(DEFINITION_FIELDS, definition) &&
      CATCH_UP_MODES.includes(catchUp) &&
      OVERLAPS.includes(overlap) &&
      understandsCadence(cadence) &&
      (action === null || this.actions.knows(action)) &&
      (report === null ||
        (usesOnly(REPORT_FIELDS, report) &&
          usesOnly(WINDOW_FIELDS, report.window) &&
          ANCHORS.includes(report.anchor) &&
          ANCHORS.includes(report.dataAnchor ?? "ACTUAL")))
    );
  }
}
