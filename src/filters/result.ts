// A filter's live result, and the passes over it that give more than records: its count, and its summary.

import { foldText } from "../base/fold-text.js";
import { type Held, isHeld } from "../base/held.js";
import type { Json } from "../base/limits.js";
import type { Warning } from "../base/warning.js";
import type { Records } from "../records/api.js";
import { FieldCounts, entryFor } from "../records/fields.js";
import { parseStrictNumber } from "../records/numbers.js";
import type { View } from "../records/read/view.js";
import { kindInEquality, kindInOrder } from "../records/text-kind.js";
import { type Window, type WindowAnchor, resolveWindow } from "../time/windows/window.js";
import { type Condition, isOrdering } from "./condition.js";
import { dataEndsEarly, endOfData } from "./data-end.js";
import type { FilterDefinition } from "./definition.js";
import { Doubts } from "./doubts.js";
import { matcherFor, textMatcherFor } from "./matcher.js";
import { type Reading, asWritten, readingOf } from "./reading.js";
import type { Summary, SummaryDefinition } from "./summary/definition.js";
import { conditionWarnings, unknownFields } from "./warnings.js";

/** A live run or a snapshot. */
export interface FilterResult extends View {
  definition: FilterDefinition;
  window: Window;
  /** Null for a snapshot of release 0.1.0, whose conditions read only plain numbers. */
  reading: Reading | null;
  /** At most one pass over the window, however often it is called. */
  tally(): Promise<Tally>;
}

export interface Tally {
  count: number;
  warnings: Warning[];
  /** The time of the collection's newest record, where the data ends early. */
  dataEndsAt: number | null;
}

export interface LiveResult extends FilterResult {
  reading: Reading;
  /** The collection's last write. */
  writtenAt: number;
}

interface LiveRequest {
  definition: FilterDefinition;
  collectionId: number;
  anchor: WindowAnchor;
  dataAt: number | null;
}

export async function liveResult(
  records: Records,
  { definition, collectionId, anchor, dataAt }: LiveRequest,
  now: number,
): Promise<LiveResult | Held> {
  const window = resolveWindow(definition.window, anchor);
  if (isHeld(window)) return { ...window, field: "at" };
  const state = await records.stateOf(collectionId, dataAt);
  if (isHeld(state)) return state;
  const { spelling, fields, ...revision } = state;
  const reading = readingOf(definition, spelling);
  const matches = textMatcherFor(definition, reading);
  const run = { ...revision, definition, window, reading, matches };

  let pass: Promise<Tally | Held> | undefined;
  const tallyOnce = (): Promise<Tally | Held> =>
    (pass ??= tally(records, run, fields, dataAt ?? now));
  const conditions = [...definition.where, ...definition.whereAny];
  const checked = conditions.some((each) => mayBeHeld(each, reading, fields))
    ? await tallyOnce()
    : null;
  // From here on, the pass is known not to be held.
  return isHeld(checked) ? checked : { ...run, tally: tallyOnce as LiveResult["tally"] };
}

/** Held if a value with two readings decides whether a record is in the result. */
async function tally(
  records: Records,
  result: Omit<FilterResult, "tally">,
  fields: FieldCounts,
  now: number,
): Promise<Tally | Held> {
  const doubts = new Doubts();
  const matches = textMatcherFor(result.definition, result.reading, doubts.add);
  const count = await records.reader.count({ ...result, matches });
  if (doubts.held) return doubts.held;
  const end = await endOfData(records, result, now);
  const warnings = [
    ...(end ? [dataEndsEarly(end, result.window)] : []),
    ...conditionWarnings(result.definition, fields),
    ...doubts.warnings,
  ];
  return { count, warnings, dataEndsAt: end?.at ?? null };
}

/** Whether the condition could hold `tally`, which is rare, and known without reading a record. */
function mayBeHeld(condition: Condition, reading: Reading, fields: FieldCounts): boolean {
  const { field, op, value } = condition;
  const isUncounted = !fields.covers(field);
  const hasOpenNumbers = isUncounted || entryFor(reading.marks, field, foldText) === null;
  const hasOpenDates = isUncounted || entryFor(reading.dateOrders, field, foldText) !== undefined;
  return [value].flat().some((each) => {
    if (typeof each === "number") return reading.decimalMark === null && hasOpenNumbers;
    if (typeof each !== "string" || op === "CONTAINS") return false;
    const kind = isOrdering(op) ? kindInOrder(each) : kindInEquality(each);
    if (kind === "date") return hasOpenDates || !/^\d{4}-/.test(each);
    return kind === "amount" && reading.decimalMark === null;
  });
}

/** `path` is the input that held the definition. */
export async function summarize(
  records: Records,
  result: FilterResult,
  definition: SummaryDefinition,
  path: string,
): Promise<Summary | Held> {
  const { Summarizer } = await import("./summary/summarizer.js");
  const summarizer = new Summarizer({
    path,
    definition,
    reading: result.reading ?? (await readingFromWindow(records, result)),
    window: result.window,
    calendar: result.definition.window,
  });
  const doubts = new Doubts();
  const matches = matcherFor(result.definition, result.reading, doubts.add);
  await records.reader.forEachInWindow(
    result,
    (record) => {
      const data: Json = JSON.parse(record.data);
      if (matches(data)) summarizer.add(record.at, data);
    },
    () => (doubts.held ?? summarizer.held) !== null,
  );
  const summary = doubts.held ?? summarizer.result();
  const { unseenFields } = summarizer;
  if (isHeld(summary) || unseenFields.length === 0) return summary;
  const [fields] = await records.fieldsOf([result.collectionId]);
  const unknown = unknownFields(unseenFields, fields!);
  return { ...summary, warnings: [...unknown, ...summary.warnings] };
}

/** A snapshot that was stored with no reading gets one from its own window, which never changes. */
async function readingFromWindow({ reader }: Records, snapshot: FilterResult): Promise<Reading> {
  const fields = new FieldCounts(new Map(), false, parseStrictNumber);
  await reader.forEachInWindow(snapshot, ({ data }) => fields.add(data));
  return readingOf(snapshot.definition, { marks: fields.spelling(asWritten).marks });
}
