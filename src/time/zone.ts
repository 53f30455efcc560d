// A wall time is what a zone's clocks show, written as the instant at which UTC's show the same.

import { loadWindowsIana } from "../base/libraries.cjs";
import { type Held, ambiguous, invalid, missing, quote } from "../base/held.js";
import { DAY, WEEKDAY_NAMES } from "./calendar.js";
import { type OffsetSpan, isKnownZone, offsetSpanAt } from "./zone-offsets.js";

/** Newer Node versions also take offsets such as +02:00. Every server must read a zone alike. */
const ZONE_NAME = /^[a-z][\w+/-]{1,63}$/i;
/** Intl reads BST as Dhaka and EST as a zone without summer time, which few who write them mean. */
const ABBREVIATION = /^(?!GMT|UCT|[CEMW]ET)[a-z]{2}T$/i;

/** The name as it was written, if it is an IANA zone. */
export function checkTimeZone(field: string, name: string | null | undefined): string | Held {
  const zone = name?.trim() ?? "";
  const advice = "Give an IANA name such as Europe/Berlin, or UTC.";
  if (zone === "") return missing(field, `${field} is missing, and has no default. ${advice}`);
  if (!ZONE_NAME.test(zone) || !isKnownZone(zone)) {
    const iana = ianaNameOf(zone);
    if (iana !== undefined) {
      const message = `${field} ${quote(zone)} is a Windows name. Give its IANA name, ${iana}, or that of your own city.`;
      return invalid(field, message, [iana]);
    }
    return invalid(
      field,
      `${field} ${quote(zone)} is not a time zone. ${advice}`,
      lookalikes(zone),
    );
  }
  if (!ABBREVIATION.test(zone)) return zone;
  return ambiguous(
    field,
    `${field} ${quote(zone)} is an abbreviation, which does not say whose clock changes apply. ${advice}`,
  );
}

function ianaNameOf(windowsName: string): string | undefined {
  const { WINDOWS_TO_IANA_MAP } = loadWindowsIana();
  const name = windowsName.toLowerCase();
  // The territory 001 stands for the world, and has each name's main zone.
  return WINDOWS_TO_IANA_MAP.find(
    (each) => each.territory === "001" && each.windowsName.toLowerCase() === name,
  )?.iana[0];
}

function lookalikes(name: string): string[] {
  const city = name.slice(name.lastIndexOf("/") + 1).replaceAll(" ", "_");
  const ending = `/${city.toLowerCase()}`;
  return Intl.supportedValuesOf("timeZone").filter((zone) => zone.toLowerCase().endsWith(ending));
}

export function offsetAt(zone: string, instant: number): number {
  return offsetSpanAt(zone, instant).offset;
}

export function toWallTime(zone: string, instant: number): number {
  return instant + offsetAt(zone, instant);
}

/** The first span in which the clocks show `wall` or later. No offset is as long as a day. */
function spanReaching(zone: string, wall: number): OffsetSpan {
  let span = offsetSpanAt(zone, wall - DAY);
  while (span.to + span.offset <= wall) span = offsetSpanAt(zone, span.to);
  return span;
}

/** A repeated wall time takes its first pass. A skipped one moves forward by the gap's length. */
export function fromWallTime(zone: string, wall: number): number {
  const { from, offset } = spanReaching(zone, wall);
  return wall - (wall - offset >= from ? offset : offsetAt(zone, from - 1));
}

/** When the clocks first show `wall` or later: for a skipped wall time, the end of the gap. */
export function firstInstantAt(zone: string, wall: number): number {
  const { from, offset } = spanReaching(zone, wall);
  return Math.max(from, wall - offset);
}

/** The latest wall time shown so far. It stands still while an hour is repeated. */
export function latestWallTime(zone: string, instant: number): number {
  let span = offsetSpanAt(zone, instant);
  let latest = instant + span.offset;
  while (span.from > instant - DAY) {
    span = offsetSpanAt(zone, span.from - 1);
    latest = Math.max(latest, span.to - 1 + span.offset);
  }
  return latest;
}

/** When a trigger fires, and the wall time that it stands for. */
export interface TriggerTime {
  readonly instant: number;
  /** Null unless the clocks skipped it, so that the trigger fires at the end of the gap. */
  readonly wall: number | null;
}

export function startOfDay(zone: string, epochDay: number): number {
  return firstInstantAt(zone, epochDay * DAY);
}

/** The day that has last started in the zone: `startOfDay(day) <= instant < startOfDay(day + 1)`. */
export function epochDayAt(zone: string, instant: number): number {
  return Math.floor(latestWallTime(zone, instant) / DAY);
}

/** As the zone's clocks show it, such as `Sun 2027-03-14 03:00:00 -04:00`. */
export function formatWallTime(zone: string, instant: number): string {
  const offset = offsetAt(zone, instant);
  const wall = new Date(instant + offset);
  const weekday = WEEKDAY_NAMES[wall.getUTCDay()]?.slice(0, 3);
  const dateAndTime = wall.toISOString().slice(0, -".000Z".length).replace("T", " ");
  const size = new Date(Math.abs(offset)).toISOString().slice(11, 19).replace(/:00$/, "");
  return `${weekday} ${dateAndTime} ${offset < 0 ? "-" : "+"}${size}`;
}
