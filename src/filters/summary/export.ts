import { stringify } from "csv-stringify/sync";
import { BYTE_ORDER_MARK, CSV_OPTIONS, cellOf, totalCell } from "../../records/export/csv-cells.js";
import type { ExportFormat } from "../../records/export/write-records.js";
import type { DecimalMark } from "../../records/numbers.js";
import { type Summary, measureInWords, periodInWords, showSummary } from "./definition.js";

/** CSV and JSON Lines have the rows alone, so that a column of them adds up. */
export function writeSummary(
  summary: Summary,
  timeZone: string,
  format: ExportFormat,
  decimalMark: DecimalMark | null,
): string {
  const shown = showSummary(summary);
  if (format === "json") return `${JSON.stringify(shown)}\n`;
  if (format === "jsonl") return shown.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const { measures, groupBy, every } = summary.definition;
  const header = [
    ...(every ? ["period", "from"] : []),
    ...groupBy,
    ...measures.map(measureInWords),
  ];
  const rows = summary.rows.map(({ from, group, values }, index) => {
    const period =
      every && from !== null ? [periodInWords(from, every, timeZone), shown.rows[index]?.from] : [];
    const labels = [...period, ...group].map((label) => cellOf(label));
    return [...labels, ...values.map((value) => totalCell(value, decimalMark))];
  });
  return BYTE_ORDER_MARK + stringify([header.map((name) => cellOf(name)), ...rows], CSV_OPTIONS);
}
