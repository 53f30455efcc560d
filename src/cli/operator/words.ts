// The short phrases that the operator's commands share.
import { grouped } from "../../base/limits.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../time/calendar.js";
import { formatDuration } from "../../time/duration.js";
import { instantInWords } from "../../time/instant.js";

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** In UTC, and in a form that the flags read. */
export function instant(time: string): string {
  return instantInWords(Date.parse(time));
}

/** In its largest unit alone, such as `3h`. */
export function roughly(milliseconds: number): string {
  const unit = [DAY, HOUR, MINUTE, SECOND].find((length) => length <= milliseconds) ?? 1;
  return formatDuration(Math.max(0, milliseconds - (milliseconds % unit)));
}
