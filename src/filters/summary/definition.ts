import { type Held, missing } from "../../base/held.js";
import { type Json, checkCount } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import type { WindowUnit } from "../../time/windows/definition.js";
import { formatInstant } from "../../time/instant.js";
import { toWallTime } from "../../time/zone.js";
import { checkField } from "../condition.js";

export const MEASURE_OPS = ["COUNT", "COUNT_DISTINCT", "SUM", "AVERAGE", "MIN", "MAX"] as const;
export type MeasureOp = (typeof MEASURE_OPS)[number];

const MOST_MEASURES = 20;
const MOST_GROUP_FIELDS = 5;

export interface Measure {
  op: MeasureOp;
  /** Null only for a count of the records themselves. */
  field: string | null;
  /** Null to find the field that names the amounts' currency, and empty if they are no money. */
  currencyField: string | null;
}

export interface SummaryInput {
  measures: readonly { op: MeasureOp; field?: string | null; currencyField?: string | null }[];
  groupBy?: readonly string[] | null;
  every?: WindowUnit | null;
}

export interface SummaryDefinition {
  measures: Measure[];
  groupBy: string[];
  every: WindowUnit | null;
}

export interface SummaryRow {
  /** Where its period starts. Null without `every`. */
  from: number | null;
  group: Json[];
  values: (string | null)[];
}

/** An amount's currency according to each of the fields that may name it. Null where none does. */
export type Currencies = (string | null)[];

export interface Summary {
  definition: SummaryDefinition;
  totals: (string | null)[];
  /** Of each total. The API does not show them. */
  currencies?: Currencies[];
  rows: SummaryRow[];
  warnings: Warning[];
}

/** `path` is the input that holds it: `summary` or `of`. */
export function defineSummary(path: string, input: SummaryInput): SummaryDefinition | Held {
  const groupBy = [...(input.groupBy ?? [])];
  const tooMany =
    checkCount(`${path}.measures`, input.measures.length, MOST_MEASURES) ??
    checkCount(`${path}.groupBy`, groupBy.length, MOST_GROUP_FIELDS);
  if (tooMany) return tooMany;
  if (input.measures.length === 0) {
    const field = `${path}.measures`;
    return missing(field, `${field} is empty. Give at least one, such as { op: COUNT }.`);
  }
  const measures = input.measures.map(({ op, field = null, currencyField = null }) => ({
    op,
    field,
    currencyField,
  }));
  const definition = { measures, groupBy, every: input.every ?? null };
  for (const named of namedFields(path, definition)) {
    const badField = checkField(named.path, named.field);
    if (badField) return badField;
  }
  return definition;
}

/** Each field that a summary reads, with the input that names it. */
export function namedFields(
  path: string,
  { measures, groupBy }: SummaryDefinition,
): { field: string; path: string }[] {
  return [
    ...measures.flatMap(({ op, field }, index) =>
      op === "COUNT" && field === null
        ? []
        : { field: field ?? "", path: `${path}.measures.${index}.field` },
    ),
    ...measures.flatMap(({ currencyField: field }, index) =>
      field ? { field, path: `${path}.measures.${index}.currencyField` } : [],
    ),
    ...groupBy.map((field, index) => ({ field, path: `${path}.groupBy.${index}` })),
  ];
}

const WORDS: Record<MeasureOp, string> = {
  COUNT: "count of",
  COUNT_DISTINCT: "distinct",
  SUM: "sum of",
  AVERAGE: "average of",
  MIN: "minimum of",
  MAX: "maximum of",
};

/** Such as `sum of amount`. */
export function measureInWords({ op, field }: Measure): string {
  return field === null ? "count" : `${WORDS[op]} ${field}`;
}

/** A period's start on the zone's own clock: `2026-03-02`, or `2026-03-02 14:00`. */
export function periodInWords(from: number, every: WindowUnit, timeZone: string): string {
  const local = formatInstant(toWallTime(timeZone, from));
  return local.slice(0, every === "MINUTE" || every === "HOUR" ? 16 : 10).replace("T", " ");
}

/** A summary as the API shows it. */
export interface ShownSummary extends Omit<Summary, "rows" | "currencies"> {
  rows: (Omit<SummaryRow, "from"> & { from: string | null })[];
}

export function showSummary(summary: Summary): ShownSummary {
  const rows = summary.rows.map((row) => ({
    ...row,
    from: row.from === null ? null : formatInstant(row.from),
  }));
  const { definition, totals, warnings } = summary;
  return { definition, totals, rows, warnings };
}
