import { Temporal } from "temporal-polyfill";
import { spanText } from "../../base/words.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export type Instant = string | number;

/** Chromium still lists these zones under names that IANA has replaced. */
const RENAMED_ZONES = new Map(
  Object.entries({
    "Africa/Asmera": "Africa/Asmara",
    "America/Buenos_Aires": "America/Argentina/Buenos_Aires",
    "America/Coral_Harbour": "America/Atikokan",
    "America/Godthab": "America/Nuuk",
    "Asia/Calcutta": "Asia/Kolkata",
    "Asia/Katmandu": "Asia/Kathmandu",
    "Asia/Rangoon": "Asia/Yangon",
    "Asia/Saigon": "Asia/Ho_Chi_Minh",
    "Atlantic/Faeroe": "Atlantic/Faroe",
    "Europe/Kiev": "Europe/Kyiv",
    "Pacific/Enderbury": "Pacific/Kanton",
    "Pacific/Ponape": "Pacific/Pohnpei",
    "Pacific/Truk": "Pacific/Chuuk",
  }),
);

export function currentZoneName(zone: string): string {
  return RENAMED_ZONES.get(zone) ?? zone;
}

export const BROWSER_ZONE = currentZoneName(new Intl.DateTimeFormat().resolvedOptions().timeZone);
export const ZONES = [
  ...new Set([
    "UTC",
    BROWSER_ZONE,
    ...Intl.supportedValuesOf("timeZone").map(currentZoneName).toSorted(),
  ]),
];

export const WEEKDAYS = [
  "Monday",
  "Tuesday",
  "Wednesday",
  "Thursday",
  "Friday",
  "Saturday",
  "Sunday",
];
const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function milliseconds(instant: Instant): number {
  return typeof instant === "number" ? instant : Date.parse(instant);
}

export function iso(instant: Instant): string {
  return new Date(instant).toISOString();
}

export function zoned(instant: Instant, zone: string): Temporal.ZonedDateTime {
  // Temporal throws on a fraction, which a time worked out from a layout may have.
  const whole = Math.floor(milliseconds(instant));
  return Temporal.Instant.fromEpochMilliseconds(whole).toZonedDateTimeISO(zone);
}

export function isZone(name: string): boolean {
  try {
    zoned(0, name);
    return true;
  } catch {
    return false;
  }
}

export function dayText(time: Temporal.ZonedDateTime): string {
  return `${time.day} ${monthText(time)}`;
}

export function monthText(time: Temporal.ZonedDateTime): string {
  return MONTHS[time.month - 1] ?? "";
}

export function clockText(time: Temporal.ZonedDateTime): string {
  return time.toPlainTime().toString({ smallestUnit: time.second === 0 ? "minute" : "second" });
}

/** "3 Jan, 09:30". The year is left out when it is that of `now`. */
export function timeText(instant: Instant, zone: string, now?: number): string {
  const time = zoned(instant, zone);
  const thisYear = now !== undefined && zoned(now, zone).year === time.year;
  return `${dayText(time)}${thisYear ? "" : ` ${time.year}`}, ${clockText(time)}`;
}

/** The value of a datetime-local input. */
export function toWallTime(instant: Instant, zone: string): string {
  return zoned(instant, zone).toPlainDateTime().toString({ smallestUnit: "second" });
}

export function fromWallTime(text: string, zone: string): string | null {
  try {
    return iso(Temporal.PlainDateTime.from(text).toZonedDateTime(zone).epochMilliseconds);
  } catch {
    return null;
  }
}

/** Whether the zone's clocks jump over this wall time, as they do when summer time begins. */
export function isSkipped(wall: string, zone: string): boolean {
  const instant = fromWallTime(wall, zone);
  return instant !== null && !zoned(instant, zone).toPlainDateTime().equals(wall);
}

/** An instant from an address, if it is one. */
export function readInstant(text: string | null): string | undefined {
  return text && /^\d{4}-/.test(text) && !Number.isNaN(Date.parse(text)) ? iso(text) : undefined;
}

export function relativeText(instant: Instant, now: number): string {
  const ahead = milliseconds(instant) - now;
  if (Math.abs(ahead) < 1000) return "now";
  return ahead > 0 ? `in ${spanText(ahead)}` : `${spanText(-ahead)} ago`;
}
