// A job's time fields as a cadence. Duly reads more than cron does, so this refuses what cron would
// have refused or passed over: a job must not begin to run on days when it never did.
import { isHeld, quote } from "../../base/held.js";
import { cadenceWarnings, defineCadence } from "../../time/cadences/cadence.js";
import type { Cron } from "./parse.js";

export type Times =
  | { cadence: { cron: string; timeZone: string; dialect?: "UNIX" }; notes: string[] }
  | { problem: string };

const VALUE = String.raw`(\d+|[a-z]{3,})`;
const ITEM = new RegExp(String.raw`^(?:${VALUE}|(?:\*|${VALUE}-${VALUE})(?:/\d+)?)$`, "i");
const FIELDS = [
  { size: 60, names: [] },
  { size: 24, names: [] },
  { size: 31, names: [] },
  { size: 12, names: " jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { size: 7, names: "sun mon tue wed thu fri sat".split(" ") },
];

/** Whether a word where the command should begin is one more time field, such as `*` or `1-5`. */
export function isTimeField(word: string): boolean {
  return /^[\d*?][\d*,/#L-]*$/.test(word.replace(/sun|mon|tue|wed|thu|fri|sat/gi, "0"));
}

export function readTimes(fields: readonly string[], timeZone: string, source: Cron): Times {
  if (fields[0] === "@reboot") {
    return { problem: "@reboot is no time. Start it from your service manager." };
  }
  const isNickname = fields.length === 1;
  const problem = isNickname
    ? undefined
    : fields.flatMap((field, index) => problemsOf(field, index, source))[0];
  if (problem) return { problem };
  const cron = fields.map(withinSteps).join(" ");
  const cadence = defineCadence({ cron, timeZone });
  if (isHeld(cadence)) return { problem: cadence.message };
  const note = `Cron starts a step again in each hour, day or month, so this fires as ${quote(cron)} does. For a longer interval, use \`every\`.`;
  // A crontab's line is known to be cron's, which settles the warning that it may be another tool's.
  const isInDoubt = cadenceWarnings(cadence, 0).some(({ code }) => code === "CRON_DIALECT");
  return {
    cadence: { cron, timeZone, ...(isInDoubt && { dialect: "UNIX" }) },
    notes: cron === fields.join(" ") ? [] : [note],
  };
}

function problemsOf(field: string, index: number, source: Cron): string[] {
  const numberOf = (value: string): number =>
    /^\d/.test(value)
      ? Number(value)
      : (FIELDS[index]?.names ?? []).findIndex((name) => name === value.slice(0, 3).toLowerCase());
  return field.split(",").flatMap((item) => {
    const [match, , from, to] = ITEM.exec(item) ?? [];
    if (item.includes("~")) {
      return `${quote(item)} asks for a random time. Write a fixed one, and give the schedule a \`jitter\`.`;
    }
    if (match === undefined) return `Cron does not read ${quote(item)} as a time.`;
    if (from === undefined || to === undefined || numberOf(from) <= numberOf(to)) return [];
    if (numberOf(to) < 0) return [];
    // Only cronie reads a Sunday at the end of a range, as in sat-sun, as day 7.
    if (source === "cronie" && index === 4 && numberOf(to) === 0 && !item.includes("/")) return [];
    return `Cron never fires for a range that runs backwards, as ${quote(item)} does. Write it as a list.`;
  });
}

/** A step past a time field's size gives only the first value, as one of that size does. */
function withinSteps(field: string, index: number): string {
  const size = FIELDS[index]?.size ?? Infinity;
  const isMinuteHourOrMonth = [0, 1, 3].includes(index);
  if (!isMinuteHourOrMonth) return field;
  return field.replace(/(?<=\/)\d+/g, (step) => (Number(step) > size ? String(size) : step));
}
