import type { Json } from "./limits.js";
import type { Warning } from "./warning.js";

/** A scheduled snapshot's summary. Figures are exact decimals as text, one for each measure. */
export interface ReportSummary {
  definition: {
    measures: { op: string; field: string | null }[];
    groupBy: string[];
    every: string | null;
  };
  totals: (string | null)[];
  /** Of the same schedule's event for the trigger before. Null if that has no snapshot. */
  previousTotals: (string | null)[] | null;
  rows: { from: string | null; group: Json[]; values: (string | null)[] }[];
  /** About the filter's conditions and the summary's fields. */
  warnings: Warning[];
  /** All of it as a short chat message, in which no record's text can ping anyone. */
  text: string;
}
