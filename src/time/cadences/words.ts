import { createRequire } from "node:module";
import type Cronstrue from "cronstrue";
import { isHeld } from "../../base/held.js";
import type { CadenceDefinition } from "./cadence.js";
import { DAY, HOUR } from "../calendar.js";
import { cronFields } from "./cron-line.js";
import { durationInWords, parseDuration } from "../duration.js";
import { formatInstant } from "../instant.js";

const require = createRequire(import.meta.url);

export function cadenceInWords(definition: CadenceDefinition): string {
  const { every, cron, once, timeZone, start, end } = definition;
  if (once !== null) return `Once, at ${instantInWords(once)}`;
  const clauses =
    every === null ? [`${cronInWords(cron ?? "")} (${timeZone})`] : everyInWords(every, definition);
  if (start !== null) clauses.push(`from ${instantInWords(start)}`);
  if (end !== null) clauses.push(`until ${instantInWords(end)}`);
  return clauses.join(", ");
}

function instantInWords(instant: number): string {
  return formatInstant(instant).replace(".000Z", "Z");
}

/** Names the origin wherever a reader could expect another one, such as the local midnight. */
function everyInWords(every: string, { start, timeZone }: CadenceDefinition): string[] {
  const interval = parseDuration("every", every);
  if (isHeld(interval)) return [`Every ${every}`];
  const length = interval === DAY ? "24 hours" : durationInWords(interval);
  const clauses = [`Every ${length.replace(/^1 (?=[a-z]+$)/, "")}`];
  if (timeZone !== null && timeZone !== "UTC")
    clauses.push(`whatever the clocks in ${timeZone} show`);
  if (start === null && HOUR % interval !== 0) {
    clauses.push(`counted from ${DAY % interval === 0 ? "midnight UTC" : instantInWords(0)}`);
  }
  return clauses;
}

function cronInWords(cron: string): string {
  const cronstrue = require("cronstrue") as typeof Cronstrue;
  const fields = cronFields(cron);
  const eitherDayField = [fields.at(-3), fields.at(-1)].every((field) => !field?.startsWith("*"));
  try {
    const words = cronstrue.toString(fields.join(" "), {
      use24HourTimeFormat: true,
      logicalAndDayFields: !eitherDayField,
    });
    // Its words for seconds within the first minute of one hour.
    return words.replace(/on the hour, between (\d\d:00) and \1/, "during the minute of $1");
  } catch {
    return `On the cron line ${fields.join(" ")}`;
  }
}
