import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { checkCount, checkText } from "../../base/limits.js";
import { loadIconv } from "../../base/libraries.cjs";
import { checkTimeZone } from "../../time/zone.js";

export const DATE_ORDERS = ["DMY", "MDY", "YMD"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const NUMERIC_TIME_UNITS = ["SECONDS", "MILLISECONDS", "EXCEL_DAYS"] as const;
export type NumericTimeUnit = (typeof NUMERIC_TIME_UNITS)[number];

/** What a file cannot say about itself. */
export interface ImportOptions {
  keyField?: string | null;
  rowKeys?: boolean | null;
  timeField?: string | null;
  timeZone?: string | null;
  dateOrder?: DateOrder | null;
  firstYear?: number | null;
  timeUnit?: NumericTimeUnit | null;
  recordsPath?: string | null;
  replace?: boolean | null;
  replaceFrom?: string | null;
  replaceTo?: string | null;
  contentKeys?: boolean | null;
  keyFields?: readonly string[] | null;
  timeOfDayField?: string | null;
  skipIncomplete?: boolean | null;
  columns?: readonly string[] | null;
  encoding?: string | null;
  sheet?: string | null;
}

/** The field of a Held that no option settles: the file itself has to change. */
export const FILE_FIELD = "text";

export const EMPTY_FILE = missing(FILE_FIELD, "The file is empty. Export it again.");

export const OR_SKIP = "To leave out such rows, give options.skipIncomplete.";

const MAX_NAMES = 2000;
const NAME_CHARACTERS = 500;

export function doesNotApply(option: keyof ImportOptions, kind: string): Held {
  return invalid(
    `options.${option}`,
    `options.${option} is for ${kind}, and does not apply here. Leave it out.`,
  );
}

/** The option by which the import deletes records, if it does. */
export function replaceOption({ replace, replaceFrom }: ImportOptions): string | null {
  if (replaceFrom != null) return "options.replaceFrom";
  return replace ? "options.replace" : null;
}

export function checkOptions(options: ImportOptions): ImportOptions | Held {
  const { firstYear, encoding } = options;
  const flaw =
    checkOneKey(options) ??
    checkNames("options.keyFields", options.keyFields) ??
    checkNames("options.columns", options.columns) ??
    checkText("options.sheet", options.sheet ?? "", NAME_CHARACTERS);
  if (flaw) return flaw;
  if (encoding != null && !loadIconv().encodingExists(encoding)) {
    return invalid(
      "options.encoding",
      `options.encoding ${quote(encoding)} is not a known encoding. Give a name such as utf-8, windows-1250 or shift_jis.`,
    );
  }
  if (
    firstYear != null &&
    !(Number.isInteger(firstYear) && firstYear >= 100 && firstYear <= 9900)
  ) {
    return outOfRange(
      "options.firstYear",
      `options.firstYear is ${firstYear}. Give a whole year from 100 to 9900, such as 1950.`,
    );
  }
  if (options.timeZone == null) return options;
  const timeZone = checkTimeZone("options.timeZone", options.timeZone);
  return isHeld(timeZone) ? timeZone : { ...options, timeZone };
}

function checkOneKey(options: ImportOptions): Held | null {
  const [one, other] = (["keyField", "keyFields", "contentKeys", "rowKeys"] as const).filter(
    (name) => (options[name] ?? false) !== false,
  );
  if (!other) return null;
  return invalid(
    `options.${other}`,
    `options.${one} and options.${other} both say where the keys come from. Give one of them.`,
  );
}

function checkNames(field: string, names: readonly string[] | null | undefined): Held | null {
  if (names == null) return null;
  if (names.length === 0)
    return missing(field, `${field} is empty. Name columns, or leave it out.`);
  const flaws = names.slice(0, MAX_NAMES).map((name) => checkText(field, name, NAME_CHARACTERS));
  return checkCount(field, names.length, MAX_NAMES) ?? flaws.find(isHeld) ?? null;
}
