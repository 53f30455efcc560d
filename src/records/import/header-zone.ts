import { isHeld } from "../../base/held.js";
import { HOUR, MINUTE } from "../../time/calendar.js";
import { checkTimeZone, offsetAt } from "../../time/zone.js";

/** The zone that a header such as `Created (UTC)` names. */
export interface HeaderZone {
  written: string;
  allows(offset: number, instant: number): boolean;
}

const UNIVERSAL = /\b(?:UTC|GMT|Zulu)(?:\s*([-+−])\s*(\d\d?)(?::?(\d\d))?)?\b/i;
const BARE_OFFSET = /[([]([-+−])(\d\d):?(\d\d)[)\]]/;
const IANA_NAME = /[A-Z][A-Za-z]+(?:\/[A-Z][\w+-]+)+/g;
/** In capitals and at the end, since `est` and `pt` are also short for other things. */
const ABBREVIATION = /(?:[([]|[a-z][ _])([A-Z]{2,4})[)\]]?$/;

/** Loosely, as headers use them: EST often stands over a whole year of New York's times. */
const ZONES_BY_ABBREVIATION: [RegExp, string[]][] = [
  [/^E[SD]?T$/, ["America/New_York"]],
  [/^EST$/, ["America/Panama"]],
  [/^C[SD]?T$/, ["America/Chicago"]],
  [/^CST$/, ["America/Regina", "Asia/Shanghai"]],
  [/^M[SD]?T$/, ["America/Denver"]],
  [/^MST$/, ["America/Phoenix"]],
  [/^P[SD]?T$/, ["America/Los_Angeles"]],
  [/^PST$/, ["Etc/GMT+8", "Asia/Manila"]],
  [/^(CES?T|MES?Z)$/, ["Europe/Berlin"]],
  [/^CET$/, ["Africa/Algiers"]],
  [/^EES?T$/, ["Europe/Athens"]],
  [/^BST$/, ["Europe/London", "Asia/Dhaka"]],
  [/^IST$/, ["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"]],
  [/^[JK]ST$/, ["Asia/Tokyo"]],
  [/^(SGT|HKT)$/, ["Asia/Singapore"]],
  [/^AE[SD]?T$/, ["Australia/Sydney", "Australia/Brisbane"]],
];

export function zoneInHeader(header: string): HeaderZone | null {
  for (const [name] of header.matchAll(IANA_NAME)) {
    if (!isHeld(checkTimeZone("timeZone", name))) return anyOf(name, [name]);
  }
  const words = header.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
  const fixed = UNIVERSAL.exec(words) ?? BARE_OFFSET.exec(words);
  if (fixed) {
    const [written, sign = "+", hours = 0, minutes = 0] = fixed;
    const size = Number(hours) * HOUR + Number(minutes) * MINUTE;
    return { written, allows: (offset) => offset === (sign === "+" ? size : -size) };
  }
  const letters = ABBREVIATION.exec(words)?.[1] ?? "";
  const zones = ZONES_BY_ABBREVIATION.flatMap(([form, names]) => (form.test(letters) ? names : []));
  return zones.length > 0 ? anyOf(letters, zones) : null;
}

function anyOf(written: string, zones: string[]): HeaderZone {
  return {
    written,
    allows: (offset, instant) => zones.some((zone) => offsetAt(zone, instant) === offset),
  };
}
