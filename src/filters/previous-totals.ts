// What a report is compared with: its own measures over an earlier window, on its own snapshot's
// data. So rows that came late or were corrected since the last report count.

import { isHeld } from "../base/held.js";
import type { Records } from "../records/api.js";
import { DAY } from "../time/calendar.js";
import { resolveWindow, type Window, type WindowAnchor } from "../time/windows/window.js";
import { FAR_OFF } from "./data-end.js";
import { type FilterResult, summarize } from "./result.js";
import type { Summary } from "./summary/definition.js";

/**
 * The snapshot's data in the window of the first anchor that gives another one. A window that stands
 * still, such as this month's in a daily report, is compared with the last report instead.
 */
export function comparedWith(
  snapshot: FilterResult,
  anchors: readonly WindowAnchor[],
  lastReport: FilterResult | null,
): FilterResult | null {
  const isOwn = ({ from, to }: Window): boolean =>
    from === snapshot.window.from && to === snapshot.window.to;
  for (const anchor of anchors) {
    const window = resolveWindow(snapshot.definition.window, anchor);
    // The snapshot does not keep these records. With no id, a read checks that they are still there.
    if (!isHeld(window) && !isOwn(window)) return { ...snapshot, window, snapshotId: undefined };
  }
  return lastReport && isOwn(lastReport.window) ? lastReport : null;
}

/** The totals of `own` over the earlier result. Null where the data does not cover its window. */
export async function previousTotals(
  records: Records,
  earlier: FilterResult | null,
  { from }: Window,
  own: Summary,
): Promise<Summary["totals"] | null> {
  if (!earlier || !(await hasRecord(records, earlier, earlier.window))) return null;
  // Two windows with one start, as in the month to date, lack the same days.
  if (earlier.window.from !== from && (await beginsLate(records, earlier))) return null;
  const onlyTotals = { ...own.definition, groupBy: [], every: null };
  const before = await summarize(records, earlier, onlyTotals, "summary");
  if (isHeld(before)) return null;
  const { areMixed } = await import("./summary/currencies.js");
  return before.totals.map((total, index) =>
    areMixed(before.currencies?.[index], own.currencies?.[index]) ? null : total,
  );
}

/** Whether the collection's data begins after the start of the window, give or take a morning. */
async function beginsLate(records: Records, result: FilterResult): Promise<boolean> {
  const { from, to } = result.window;
  const start = { from: from - FAR_OFF, to: from + Math.min(Math.ceil((to - from) / 10), DAY) };
  return !(await hasRecord(records, result, { ...result.window, ...start }));
}

async function hasRecord(
  { reader }: Records,
  view: FilterResult,
  window: Window,
): Promise<boolean> {
  for await (const slice of reader.scan({ ...view, window, matches: undefined }, null, 1))
    if (slice.length > 0) return true;
  return false;
}
