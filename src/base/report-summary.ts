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
  /** The same measures over the window of the trigger before, on this snapshot's data. */
  previousTotals: (string | null)[] | null;
  rows: { from: string | null; group: Json[]; values: (string | null)[] }[];
  /** About the filter's conditions and the summary's fields. */
  warnings: Warning[];
  /** All of it as a short chat message, in which no record's text can ping anyone. */
  text: string;
}
