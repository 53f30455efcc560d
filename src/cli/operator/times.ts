// Times in the operator's commands: how a flag may give one, and how one is printed.
import { ambiguous, type Held, invalid, isHeld, missing, quote } from "../../base/held.js";
import { DAY } from "../../time/calendar.js";
import { parseDuration } from "../../time/duration.js";
import { formatInstant, instantInWords, isInstant, parseInstant } from "../../time/instant.js";
import { checkTimeZone, fromWallTime, offsetAt, startOfDay, toWallTime } from "../../time/zone.js";

export interface TimeFlags {
  from?: string;
  to?: string;
  until?: string;
  at?: string;
  /** No flag, but the argument of `duly skip`. */
  instant?: string;
  timeZone?: string;
}

type TimeFlag = Exclude<keyof TimeFlags, "timeZone">;

const WALL_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?)?$/i;
const FORMS =
  "Give now, a duration such as 1h, an instant such as 2026-03-10T09:00:00Z, or a date or a time such as 2026-03-10T09:00 with --time-zone.";

function nameOf(flag: TimeFlag): string {
  return flag === "instant" ? "INSTANT" : `--${flag}`;
}

/** A duration counts back from `now` in `--from` and `--to`, and otherwise forward. Held where the flag is left out. */
export function readTime(flag: TimeFlag, flags: TimeFlags, now: number): string | Held {
  const text = flags[flag]?.trim() ?? "";
  if (text === "") return missing(flag, `${nameOf(flag)} is missing, and has no default. ${FORMS}`);
  const duration = parseDuration(flag, text === "now" ? "0s" : text);
  const time = isHeld(duration)
    ? (parseInstant(text) ?? readWallTime(flag, text, flags.timeZone))
    : now + (flag === "from" || flag === "to" ? -duration : duration);
  if (isHeld(time)) return time;
  if (time !== null && isInstant(time)) return formatInstant(time);
  return invalid(flag, `${nameOf(flag)} ${quote(text)} is not an instant. ${FORMS}`);
}

/** A date alone is the start of that day. Null where the text is no date or wall time. */
function readWallTime(flag: TimeFlag, text: string, zoneName?: string): number | Held | null {
  const [, date, time, seconds = ":00"] = WALL_TIME.exec(text) ?? [];
  const wall = date ? parseInstant(`${date}T${time ?? "00:00"}${seconds}Z`) : null;
  if (wall === null) return null;
  const subject = `${nameOf(flag)} ${quote(text)}`;
  if (zoneName === undefined)
    return missing(
      "timeZone",
      `${subject} has no zone. Add one, as in --time-zone ${localZone()}.`,
    );
  const zone = checkTimeZone("--time-zone", zoneName);
  if (isHeld(zone)) return { ...zone, field: "timeZone" };
  if (time === undefined) return startOfDay(zone, wall / DAY);

  const first = fromWallTime(zone, wall);
  if (toWallTime(zone, first) !== wall)
    return invalid(flag, `The clocks in ${zone} skip ${subject}. Give another time.`);
  const second = wall - offsetAt(zone, first + DAY);
  if (second === first || toWallTime(zone, second) !== wall) return first;
  const passes = [first, second].map((pass) => withOffset(zone, pass));
  return ambiguous(flag, `The clocks in ${zone} show ${subject} twice. Give its offset.`, passes);
}

/** This machine's, which `TZ` can set. Intl gives none for a `TZ` that it does not know. */
function localZone(): string {
  const zone = new Intl.DateTimeFormat().resolvedOptions().timeZone as string | undefined;
  return zone === undefined || zone === "Etc/Unknown" ? "UTC" : zone;
}

/** Such as 2026-03-10T10:00:00+01:00, which the flags read again. */
function withOffset(zone: string, time: number): string {
  const minutes = Math.round(offsetAt(zone, time) / 60_000);
  if (minutes === 0) return instantInWords(time);
  const size = formatInstant(Math.abs(minutes) * 60_000).slice(11, 16);
  return instantInWords(time + minutes * 60_000).replace("Z", `${minutes < 0 ? "-" : "+"}${size}`);
}

/** For a sentence: in the local zone, followed by its name. */
export function instant(time: string): string {
  const zone = localZone();
  return named(withOffset(zone, Date.parse(time)), zone);
}

/** A table's column of times in the local zone, which its title names. */
export function timeColumn<Row>(
  title: string,
  timeOf: (row: Row) => string | null,
): { title: string; cell: (row: Row) => string } {
  const zone = localZone();
  return {
    title: named(title, zone),
    cell(row) {
      const time = timeOf(row);
      return time === null ? "-" : withOffset(zone, Date.parse(time));
    },
  };
}

/** The Z of a time in UTC names its zone already. */
function named(text: string, zone: string): string {
  return zone === "UTC" ? text : `${text} (${zone})`;
}
