// A filter's live result, and the passes over it that give more than records: its count, and its summary.

import { type Held, isHeld } from "../base/held.js";
import type { Json } from "../base/limits.js";
import type { Warning } from "../base/warning.js";
import type { Records } from "../records/api.js";
import { FieldCounts, entryFor } from "../records/fields.js";
import type { View } from "../records/read/view.js";
import { type Window, resolveWindow } from "../time/windows/window.js";
import { isNumeric } from "./condition.js";
import type { FilterDefinition } from "./definition.js";
import { matcherFor, textMatcherFor } from "./matcher.js";
import { Doubts, type Reading } from "./reading.js";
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
}

export interface LiveResult extends FilterResult {
  reading: Reading;
  /** The collection's last write. */
  writtenAt: number;
}

interface LiveRequest {
  definition: FilterDefinition;
  collectionId: number;
  anchor: number;
  dataAt: number | null;
}

export async function liveResult(
  records: Records,
  { definition, collectionId, anchor, dataAt }: LiveRequest,
): Promise<LiveResult | Held> {
  const window = resolveWindow(definition.window, anchor);
  if (isHeld(window)) return { ...window, field: "at" };
  const state = await records.stateOf(collectionId, dataAt);
  if (isHeld(state)) return state;
  const { marks, fields, ...revision } = state;
  const reading = { decimalMark: definition.decimalMark, marks };
  const matches = textMatcherFor(definition, reading);
  const run = { ...revision, definition, window, reading, matches };

  let pass: Promise<Tally | Held> | undefined;
  const tallyOnce = (): Promise<Tally | Held> => (pass ??= tally(records, run, fields));
  const checked = mayBeAmbiguous(definition, reading, fields) ? await tallyOnce() : null;
  // From here on, the pass is known not to be held.
  return isHeld(checked) ? checked : { ...run, tally: tallyOnce as LiveResult["tally"] };
}

/** Held if a number with two readings decides whether a record is in the result. */
async function tally(
  { reader }: Records,
  result: Omit<FilterResult, "tally">,
  fields: FieldCounts,
): Promise<Tally | Held> {
  const doubts = new Doubts();
  const matches = textMatcherFor(result.definition, result.reading, doubts.add);
  const count = await reader.count({ ...result, matches });
  const warnings = [...conditionWarnings(result.definition, fields), ...doubts.warnings];
  return doubts.held ?? { count, warnings };
}

/** Whether `tally` could be held, which is rare, and known without reading a record. */
function mayBeAmbiguous(
  { where, whereAny }: FilterDefinition,
  { decimalMark, marks }: Reading,
  fields: FieldCounts,
): boolean {
  const isUnsettled = (field: string): boolean =>
    entryFor(marks, field) === null || !fields.covers(field);
  const numeric = [...where, ...whereAny].filter(isNumeric);
  return decimalMark === null && numeric.some(({ field }) => isUnsettled(field));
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
  const matches = matcherFor(result.definition, result.reading);
  await records.reader.forEachInWindow(
    result,
    (record) => {
      const data: Json = JSON.parse(record.data);
      if (matches(data)) summarizer.add(record.at, data);
    },
    () => summarizer.held !== null,
  );
  const summary = summarizer.result();
  const { unseenFields } = summarizer;
  if (isHeld(summary) || unseenFields.length === 0) return summary;
  const [fields] = await records.fieldsOf([result.collectionId]);
  const unknown = unknownFields(unseenFields, fields!);
  return { ...summary, warnings: [...unknown, ...summary.warnings] };
}

/** A snapshot that was stored with no reading gets one from its own window, which never changes. */
async function readingFromWindow({ reader }: Records, snapshot: View): Promise<Reading> {
  const fields = new FieldCounts();
  await reader.forEachInWindow(snapshot, ({ data }) => fields.add(data));
  return { decimalMark: null, marks: fields.marks };
}
