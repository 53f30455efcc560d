// A Repeat or an RRULE takes its time of day from its start, which is an instant. If the clocks skip
// the typed time on the first day, no instant has that time, and every trigger would be an hour
// late. Such a cadence is sent as an RRULE that names the time, so that only the first one moves.
import type { CadenceInput, RepeatInput } from "../../client/index.js";
import { fromWallTime, isSkipped } from "../lib/time.js";
import { FieldError, type Values } from "../lib/values.js";
import { skippedTimeOf } from "../ui/fields.js";

const START = "cadence.start";
/** A rule that has one of these does not take its hour from the start. */
const HAS_OWN_HOURS = /BYHOUR=|FREQ=(HOURLY|MINUTELY|SECONDLY)/i;

/** The typed start, if its time of day must go into the rule. */
export function skippedStart(values: Values): string | undefined {
  const takesTimeFromStart =
    values.cadence === "repeat" ||
    (values.cadence === "rrule" && !HAS_OWN_HOURS.test(values["cadence.rrule"] ?? ""));
  return (takesTimeFromStart && values[skippedTimeOf(START)]) || undefined;
}

export function keepingSkippedTime(cadence: CadenceInput, values: Values): CadenceInput {
  const wall = skippedStart(values);
  const { repeat, timeZone } = cadence;
  if (!wall || !timeZone) return cadence;
  const [date, time = ""] = wall.split("T");
  const [hour, minute, second = "00"] = time.split(":");
  // The new start keeps the minute and the second, which the rule goes on taking from it.
  const earlier = `${date}T00:${minute}:${second}`;
  if (isSkipped(earlier, timeZone)) {
    const message = `The clocks in ${timeZone} skip this time on that day. Start on another day.`;
    throw new FieldError(START, message);
  }
  const rule = repeat ? ruleOf(repeat) : cadence.rrule?.replace(/;$/, "");
  return {
    ...cadence,
    repeat: undefined,
    rrule: `${rule};BYHOUR=${Number(hour)}`,
    start: fromWallTime(earlier, timeZone),
  };
}

function ruleOf({ every, unit }: RepeatInput): string {
  // SKIP gives a month that is too short its last day, as a Repeat does.
  return {
    DAY: `FREQ=DAILY;INTERVAL=${every}`,
    WEEK: `FREQ=WEEKLY;INTERVAL=${every}`,
    MONTH: `FREQ=MONTHLY;INTERVAL=${every};SKIP=BACKWARD`,
    QUARTER: `FREQ=MONTHLY;INTERVAL=${3 * every};SKIP=BACKWARD`,
    YEAR: `FREQ=YEARLY;INTERVAL=${every};SKIP=BACKWARD`,
  }[unit];
}
