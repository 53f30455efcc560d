// Finds the columns that hold each record's key and time, where the options do not name them.

import { type Held, ambiguous, isHeld, missing, notFound, quote } from "../../base/held.js";
import {
  BARE_NUMBER,
  DIGITS_DATE,
  isDateText,
  isEpoch,
  isTimeNumber,
  isTimeOfDay,
} from "./date-text.js";
import { KEY_NAMES, isDateName, isNumberName, isTimeName } from "./field-names.js";
import { joinedField } from "./keys.js";
import type { ImportOptions } from "./options.js";
import { type Field, MAX_CHOICES, type Table, foldName } from "./table.js";

export interface ChosenFields {
  /** Null when the keys come from the rows' numbers or content. */
  key: Field | null;
  time: Field;
  timeOfDay: Field | null;
}

const DIGITS_DATE_AND_HOUR = new RegExp(`${DIGITS_DATE.source}(?:[01]\\d|2[0-3])$`);

export function chooseFields(table: Table, options: ImportOptions): ChosenFields | Held {
  const { timeField, timeOfDayField } = options;
  const key = options.rowKeys || options.contentKeys ? null : chooseKey(table, options);
  if (isHeld(key)) {
    // A file with no dates cannot be imported under any key, so that is the cause to name.
    const lacksKey = key.reason === "MISSING" && timeField == null && table.sample.length > 0;
    const time = lacksKey ? findTime(table, null, options) : null;
    return isHeld(time) && time.reason === "MISSING" ? time : key;
  }
  const timeOfDay =
    timeOfDayField == null ? null : fieldNamed(table, "options.timeOfDayField", timeOfDayField);
  if (isHeld(timeOfDay)) return timeOfDay;
  const others = { ...table, fields: table.fields.filter((field) => field !== timeOfDay) };
  const time =
    timeField == null
      ? (table.exported?.time ?? findTime(others, key, options))
      : fieldNamed(table, "options.timeField", timeField);
  if (isHeld(time)) return time;
  return (options.timeUnit ? null : checkEpochs(table, time)) ?? { key, time, timeOfDay };
}

/** The names of the columns that hold times with no date. */
export function timesOfDayIn(table: Table): string[] {
  return namesOf(table.fields.filter((field) => isMostly(valuesOf(table, field), isTimeOfDay)));
}

function valuesOf(table: Table, field: Field): string[] {
  return table.sample.map((row) => field.read(row)).filter((value) => value !== "");
}

function isMostly(values: string[], test: (value: string) => boolean): boolean {
  return values.length > 0 && values.filter(test).length >= values.length / 2;
}

function chooseKey(table: Table, { keyField, keyFields }: ImportOptions): Field | Held {
  if (keyField != null) return fieldNamed(table, "options.keyField", keyField);
  if (keyFields) {
    const parts = keyFields.map((name) => fieldNamed(table, "options.keyFields", name));
    return parts.find(isHeld) ?? joinedField(parts as Field[]);
  }
  if (table.exported) return table.exported.key;
  const found = table.fields.filter(({ name, repeats }) =>
    KEY_NAMES.includes(foldName(repeats ?? name)),
  );
  if (found.length === 1) return found[0]!;
  if (found.length > 1) return several(table, "options.keyField", "could be the key", found);
  return missing(
    "options.keyField",
    "No column is called id or key. Give options.contentKeys to know each row by its cells, options.keyField or options.keyFields to name the columns that identify a record, or options.rowKeys to number the rows.",
    namesOf(table.fields),
  );
}

function fieldNamed(table: Table, option: string, name: string): Field | Held {
  const exact = table.fields.find((field) => field.name === name);
  if (exact) return exact;
  const found = table.fields.filter((field) => foldName(field.name) === foldName(name));
  if (found.length === 1) return found[0]!;
  if (found.length > 1) return several(table, option, `match ${quote(name)}`, found);
  return notFound(
    option,
    `The file has no column ${quote(name)}. Give ${option} one of its columns.`,
    namesOf(table.fields),
  );
}

/** The only column of dates. Numbers count as dates only where nothing is more clearly one. */
function findTime(table: Table, key: Field | null, options: ImportOptions): Field | Held {
  // A header alone, as from a quiet day, has no time to get wrong.
  if (table.sample.length === 0 && key) return key;
  const columns = table.fields.map((field) => {
    const values = valuesOf(table, field);
    const mostly = (test: (value: string) => boolean): boolean => isMostly(values, test);
    const { name } = field;
    const isNumber = isNumberName(name);
    const isTime = isTimeName(name) && !isNumber;
    const isKey = field === key;
    const hasDates =
      !isKey && values.some((value) => isPlainlyDate(value) || (isTime && isEpoch(value)));
    return { field, name, mostly, isKey, isNumber, isTime, hasDates };
  });
  const tests: ((column: (typeof columns)[number]) => boolean)[] = [
    ({ name, mostly, isTime }) =>
      mostly(isDateText) ||
      (isTime && mostly(isTimeNumber)) ||
      (isDateName(name) && mostly((value) => /\d/.test(value))),
    ({ mostly, isTime }) => isTime && mostly((value) => /\d/.test(value)),
    ({ mostly, isKey, isNumber }) => !isKey && !isNumber && mostly(isTimeNumber),
    ({ mostly, isKey, isNumber }) =>
      !!options.timeUnit && !isKey && !isNumber && mostly((value) => BARE_NUMBER.test(value)),
    ({ name }) => isDateName(name),
  ];
  for (const test of tests) {
    if (!columns.some(test)) continue;
    // A column such as `paid` may have a date in only a few rows, and still be the one that is meant.
    const found = columns
      .filter((column) => column.hasDates || test(column))
      .map(({ field }) => field);
    if (found.length === 1) return found[0]!;
    return several(table, "options.timeField", "could be the time", found);
  }
  const numbers = columns.find(({ mostly, isKey }) => !isKey && mostly(isTimeNumber))?.field;
  const row = numbers && table.sample.find((candidate) => isTimeNumber(numbers.read(candidate)));
  const doubt = row
    ? ` Line ${row.line}: ${quote(numbers.read(row))} could be a time, but its column is called ${quote(numbers.name)}.`
    : "";
  return missing(
    "options.timeField",
    `No column looks like dates.${doubt} Give options.timeField to name the one that holds each record's time.`,
    namesOf(table.fields),
  );
}

/** Not 1.2.10 or 12-34-56, which among other values are a version and a code. */
function isPlainlyDate(value: string): boolean {
  return isDateText(value) && !/^\d\d?([-.])\d\d?\1\d\d$/.test(value);
}

/** 2026031009 is an epoch in 2034. When every value also spells a date and hour, that is no chance. */
function checkEpochs({ sample }: Table, time: Field): Held | null {
  const [first] = sample;
  if (!first || !sample.every((row) => DIGITS_DATE_AND_HOUR.test(time.read(row)))) return null;
  return ambiguous(
    "options.timeUnit",
    `Line ${first.line}: ${quote(time.read(first))} could be seconds since 1970, or a date and an hour. Give options.timeUnit for seconds; otherwise write it like 2026-03-10 09:00.`,
    ["SECONDS"],
  );
}

function several({ sample }: Table, option: string, what: string, fields: Field[]): Held {
  const examples = fields.slice(0, 5).map((field) => {
    const filled = sample.filter((candidate) => field.read(candidate) !== "");
    const row =
      filled.find(
        (candidate) => isDateText(field.read(candidate)) || isEpoch(field.read(candidate)),
      ) ?? filled[0];
    return quote(field.name) + (row ? ` (line ${row.line}: ${quote(field.read(row))})` : "");
  });
  return ambiguous(
    option,
    `Several columns ${what}: ${examples.join(", ")}. Choose one with ${option}.`,
    namesOf(fields),
  );
}

function namesOf(fields: { name: string }[]): string[] {
  return fields.slice(0, MAX_CHOICES).map(({ name }) => name);
}
