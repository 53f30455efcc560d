// One field of a cron line, as the values that it names. Each reader gives null for a mistake.

import { MONTH_NAMES, WEEKDAY_NAMES, ascending, range } from "../../calendar.js";

export interface Field {
  readonly name: string;
  readonly takes: string;
  readonly first: number;
  readonly last: number;
  /** The names of the values from `first` on. Their first three letters do as well. */
  readonly names?: readonly string[];
}

export const SECONDS: Field = { name: "second", takes: "0-59", first: 0, last: 59 };
export const MINUTES: Field = { name: "minute", takes: "0-59", first: 0, last: 59 };
export const HOURS: Field = { name: "hour", takes: "0-23", first: 0, last: 23 };
export const DATES: Field = {
  name: "day of the month",
  takes: "1-31, L, L-2, LW or 15W",
  first: 1,
  last: 31,
};
export const MONTHS: Field = {
  name: "month",
  takes: "1-12 or JAN-DEC",
  first: 1,
  last: 12,
  names: MONTH_NAMES,
};

export function weekdayField(sunday: 0 | 1): Field {
  const takes =
    sunday === 0 ? "0-7 or SUN-SAT, as in 1-5, 5L or 1#2" : "1-7 or SUN-SAT, as in 2-6, 6L or 2#2";
  return { name: "day of the week", takes, first: sunday, last: 7, names: WEEKDAY_NAMES };
}

export function yearField(first: number): Field {
  return { name: "year", takes: `${first}-2199`, first, last: 2199 };
}

/** What the readers met that matters beyond the values. */
export interface Notes {
  wraps: boolean;
}

/** A day of the month: counted from its start if positive, and from its end, as -1, if not. */
export interface DateItem {
  readonly day: number;
  /** It moves to the nearest day from Monday to Friday in the same month. */
  readonly isWorkday: boolean;
}

/** Sunday is 0. `nth` is null for every one in the month, and -1 for the last. */
export interface WeekdayItem {
  readonly weekday: number;
  readonly nth: number | null;
}

const ITEM = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/;

function valueOf(field: Field, text: string): number | null {
  if (/^\d+$/.test(text))
    return Number(text) >= field.first && Number(text) <= field.last ? Number(text) : null;
  const index = field.names?.findIndex((name) =>
    [name, name.slice(0, 3)].some((each) => each.toUpperCase() === text),
  );
  if (index === undefined || index < 0) return null;
  return field.first + index;
}

interface Cycle {
  /** How many values there are before they begin again. */
  readonly size: number;
  /** Where `*` and `5/2` end. */
  readonly end: number;
  readonly takesAnyStep: boolean;
}

function readItem(field: Field, item: string, cycle: Cycle, notes: Notes): number[] | null {
  const match = ITEM.exec(item);
  if (!match) return null;
  const [, fromText, toText, stepText] = match;
  const step = Number(stepText ?? 1);
  const from = fromText === undefined ? field.first : valueOf(field, fromText);
  if (from === null || step < 1 || (step > cycle.size && !cycle.takesAnyStep)) return null;
  const isOpen = fromText === undefined || stepText !== undefined;
  const to =
    toText === undefined ? (isOpen ? Math.max(from, cycle.end) : from) : valueOf(field, toText);
  if (to === null) return null;
  notes.wraps ||= to < from;
  const values = range(from, to < from ? to + cycle.size : to, Math.min(step, 2 * cycle.size));
  return values.map((value) => field.first + ((value - field.first) % cycle.size));
}

function readList<Item>(text: string, read: (item: string) => Item[] | null): Item[] | null {
  const lists = text.split(",").map(read);
  return lists.every((list) => list !== null) ? lists.flat() : null;
}

/** In ascending order. */
export function readNumbers(field: Field, text: string, notes: Notes): number[] | null {
  const cycle = { size: field.last - field.first + 1, end: field.last, takesAnyStep: false };
  const values = readList(text, (item) => readItem(field, item, cycle, notes));
  return values && ascending(values);
}

export function readDates(text: string, notes: Notes): DateItem[] | null {
  const cycle = { size: 31, end: 31, takesAnyStep: true };
  return readList(text, (item) => {
    const special = /^(?:L(?:-([12]?\d|30))?(W)?|(0?[1-9]|[12]\d|3[01])W)$/.exec(item);
    if (!special)
      return readItem(DATES, item, cycle, notes)?.map((day) => ({ day, isWorkday: false })) ?? null;
    const [, beforeLast = 0, , date] = special;
    return [
      {
        day: date === undefined ? -1 - Number(beforeLast) : Number(date),
        isWorkday: item.endsWith("W"),
      },
    ];
  });
}

/** `end` is where `1/2` stops: whether it reaches a 7 differs between dialects. */
export function readWeekdays(
  field: Field,
  end: number,
  text: string,
  notes: Notes,
): WeekdayItem[] | null {
  const cycle = { size: 7, end, takesAnyStep: true };
  return readList(text, (item): WeekdayItem[] | null => {
    const [, day, nth] = /^(\d|[A-Z]{3,})(?:L|#([1-5]))$/.exec(item) ?? [];
    if (day !== undefined) {
      const value = valueOf(field, day);
      return value === null
        ? null
        : [{ weekday: (value - field.first) % 7, nth: Number(nth ?? -1) }];
    }
    const values = readItem(
      field,
      field.first === 0 ? withSundayInOrder(item) : item,
      cycle,
      notes,
    );
    return values?.map((value) => ({ weekday: value - field.first, nth: null })) ?? null;
  });
}

/** Where Sunday is both 0 and 7, it is 0 at the start of a range and 7 at the end of one. */
function withSundayInOrder(item: string): string {
  return item
    .replace(/^7(?=\/|-[1-6])/, "0")
    .replace(/(?<=^[1-7]-)0(?!\d)/, "7")
    .replace(/(?<!^SUN)-SUN\b/, "-7");
}
