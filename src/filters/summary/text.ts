// A scheduled report as a chat message. Every name and value in it has passed through `chatText`.

import { chatText } from "../../base/chat-text.js";
import { type Json, grouped } from "../../base/limits.js";
import type { Window } from "../../time/windows/window.js";
import { epochDayAt, startOfDay } from "../../time/zone.js";
import { type Summary, type SummaryRow, measureInWords, periodInWords } from "./definition.js";
import { Decimal } from "./measures.js";

/** Discord takes 2,000, and this leaves room for the line that says what was left out. */
const MOST_CHARACTERS = 1900;
const MOST_ROWS = 15;
const MOST_WARNINGS = 2;
const NAME_CHARACTERS = 60;

type Figure = string | null;

export function reportText(
  title: string,
  window: Window,
  summary: Summary,
  previousTotals: readonly Figure[] | null,
): string {
  const { definition, totals } = summary;
  const names = definition.measures.map((each) => chatText(measureInWords(each), NAME_CHARACTERS));
  const rows = definition.groupBy.length > 0 || definition.every ? summary.rows : [];
  const endsEarly = summary.warnings.find(({ code }) => code === "DATA_ENDS_EARLY");
  const warnings = summary.warnings.filter((each) => each !== endsEarly);
  // Part of a period, compared with a whole one, would read as a fall.
  const compared = endsEarly ? null : previousTotals;
  const unlisted = warnings.length - MOST_WARNINGS;
  // Warnings go before the figures, so that they are never what is left out.
  const lines = [
    ...(endsEarly ? [endsEarly.message] : []),
    `${chatText(title)}: ${windowInWords(window)}`,
    ...warnings.slice(0, MOST_WARNINGS).map(({ message }) => `Warning: ${chatText(message, 300)}`),
    ...(unlisted > 0 ? [`And ${unlisted} more ${unlisted === 1 ? "warning" : "warnings"}.`] : []),
    ...names.map((name, index) => {
      const total = totals[index] ?? null;
      const change = compared ? ` (${changeInWords(compared[index] ?? null, total)})` : "";
      return `${name[0]?.toUpperCase()}${name.slice(1)}: ${shown(total)}${change}`;
    }),
    ...rows
      .slice(0, MOST_ROWS)
      .map((row) => `• ${labelOf(row, summary, window)}: ${row.values.map(shown).join(" · ")}`),
  ];
  let length = 0;
  const fitting = lines.filter((line) => (length += line.length + 1) <= MOST_CHARACTERS);
  const leftOut = lines.length - fitting.length + Math.max(0, rows.length - MOST_ROWS);
  return [...fitting, ...(leftOut > 0 ? [`… and ${grouped(leftOut)} more`] : [])].join("\n");
}

/** The message's heading as plain text, such as an e-mail's subject. */
export function reportHeading(title: string, window: Window, endsEarly: boolean): string {
  return `${endsEarly ? "[Data ends early] " : ""}${title}: ${windowInWords(window)}`;
}

/** Whole days are named by the first and the last of them. */
function windowInWords({ from, to, timeZone }: Window): string {
  const isMidnight = (time: number): boolean =>
    startOfDay(timeZone, epochDayAt(timeZone, time)) === time;
  const edges =
    from < to && isMidnight(from) && isMidnight(to)
      ? [from, to - 1].map((time) => periodInWords(time, "DAY", timeZone))
      : [from, to].map((time) => periodInWords(time, "MINUTE", timeZone));
  return `${[...new Set(edges)].join(" to ")} (${timeZone})`;
}

function changeInWords(before: Figure, now: Figure): string {
  const words = `before: ${shown(before)}`;
  if (before === null || now === null || !new Decimal(before).gt(0)) return words;
  const percent = new Decimal(now).minus(before).times(100).div(before).round(1);
  return `${words}, ${percent.gt(0) ? "+" : ""}${shown(percent.toFixed())}%`;
}

function labelOf({ from, group }: SummaryRow, { definition }: Summary, window: Window): string {
  const { every } = definition;
  const period = every && from !== null ? [periodInWords(from, every, window.timeZone)] : [];
  return [...period, ...group.map(valueInWords)].join(", ");
}

function valueInWords(value: Json): string {
  const text = typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
  return chatText(text, NAME_CHARACTERS) || "(none)";
}

function shown(figure: Figure): string {
  return figure === null ? "none" : chatText(figure, NAME_CHARACTERS);
}
