import { BYTE_ORDER_MARK, cellOf, csvLines } from "../../records/export/csv-lines.js";
import type { ExportFormat } from "../../records/export/write-records.js";
import { type Summary, measureInWords, periodInWords, showSummary } from "./definition.js";

/** CSV and JSON Lines have the rows alone, so that a column of them adds up. */
export function writeSummary(summary: Summary, timeZone: string, format: ExportFormat): string {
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
    return [...period, ...group, ...values];
  });
  return BYTE_ORDER_MARK + csvLines([header, ...rows].map((row) => row.map(cellOf)));
}
