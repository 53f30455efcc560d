import { median } from "./timing.js";
import type { Row } from "./workload.js";

export interface Summary extends Row {
  median: number;
  min: number;
  max: number;
  /** This median over the baseline's. */
  ratio: number | null;
  /** Null where there is no target, or it is not one that can be judged here. */
  met: boolean | null;
}

export function summarise(rows: Row[]): Summary[] {
  return rows.map((row) => {
    const middle = median(row.samples);
    const baseline = rows.find(
      ({ measure, subject }) => measure === row.measure && subject === row.baseline,
    );
    const ratio = baseline ? middle / median(baseline.samples) : null;
    return {
      ...row,
      median: middle,
      min: Math.min(...row.samples),
      max: Math.max(...row.samples),
      ratio,
      met: judge(row, middle, ratio),
    };
  });
}

function judge({ target, unit }: Row, middle: number, ratio: number | null): boolean | null {
  const [, sign, figure, of] = /^([≥≤<]) ?([\d.,]+) ?(.*)$/.exec(target ?? "") ?? [];
  const value = of === "×" ? ratio : of === unit ? middle : null;
  if (value === null) return null;
  const bound = Number(figure.replaceAll(",", ""));
  return sign === "≥" ? value >= bound : sign === "≤" ? value <= bound : value < bound;
}

const figure = (value: number) => value.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** One Markdown table, aligned so that it also reads in a terminal. */
export function table(rows: Summary[]): string {
  const header = ["Measure", "Subject", "Median", "Range", "n", "Ratio", "Target"];
  const body = rows.map((row, index) => [
    row.measure === rows[index - 1]?.measure ? "" : row.measure,
    row.subject,
    `${figure(row.median)} ${row.unit}`,
    row.samples.length > 1 ? `${figure(row.min)} to ${figure(row.max)}` : "",
    String(row.samples.length),
    row.ratio === null || row.baseline === row.subject
      ? ""
      : `${figure(row.ratio)}× ${row.baseline}`,
    `${row.target ?? ""}${row.met === null ? "" : row.met ? ": met" : ": MISSED"}`,
  ]);
  const widths = header.map((title, column) =>
    Math.max(title.length, ...body.map((cells) => cells[column].length)),
  );
  return [header, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}
