import {
  type Held,
  ambiguous,
  invalid,
  isHeld,
  missing,
  outOfRange,
  quote,
} from "../../base/held.js";
import { LIMITS, grouped } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import { DAY, epochDayOf } from "../../time/calendar.js";
import type { IncomingRecord } from "../record.js";
import { type ChosenFields, timesOfDayIn } from "./choose-fields.js";
import { twoTables } from "./csv-layout.js";
import { isDateText } from "./date-text.js";
import { findTotalLabels, totalLabelIn } from "./dated-totals.js";
import { isDateName } from "./field-names.js";
import { ContentKeys } from "./keys.js";
import { FILE_FIELD, type ImportOptions, OR_SKIP, replaceOption } from "./options.js";
import { type Row, type Table, foldName } from "./table.js";
import { type RecordTime, TimeReader } from "./time-reader.js";

const LISTED_LINES = 10;
/** The fields of a Held about a row that no option could make whole. */
const INCOMPLETE = new Set<string | null>([
  "options.keyField",
  "options.keyFields",
  "options.timeField",
  "options.timeOfDayField",
  FILE_FIELD,
]);

/** Years that are more likely those of another calendar, as 2569 and 1447 are, or a placeholder. */
const UNLIKELY_YEARS = [
  { from: startOfYear(2201), to: Infinity, what: "a year of the Buddhist era, or a placeholder" },
  {
    from: startOfYear(1380),
    to: startOfYear(1500),
    what: "a year of the Hijri or Persian calendar",
  },
];

function startOfYear(year: number): number {
  return epochDayOf(year, 1, 1) * DAY;
}

/** Counts lines, and remembers the first few. */
class Lines {
  count = 0;
  readonly first: number[] = [];

  add(line: number): void {
    if (this.count++ < LISTED_LINES) this.first.push(line);
  }

  get list(): string {
    const more = this.count > LISTED_LINES ? " and more" : "";
    return `${this.count === 1 ? "line" : "lines"} ${this.first.join(", ")}${more}`;
  }
}

/** Turns a table's rows into records, in order, and remembers what to warn of. */
export class RowReader {
  private readonly times: TimeReader;
  private readonly contentKeys: ContentKeys | null;
  private readonly totals = new Lines();
  private readonly incomplete = new Lines();
  /** Null until a row has a label that may mark it as a total. */
  private totalLabels: Set<string> | null = null;
  /** The line of a row that was left out, and looked like the header of another table. */
  private secondHeader: number | null = null;
  private records = 0;
  private hasPlainDates = false;

  constructor(
    private readonly table: Table,
    private readonly fields: ChosenFields,
    private readonly options: ImportOptions,
  ) {
    this.times = new TimeReader(options, fields.timeOfDay?.name ?? "", fields.time.name);
    this.contentKeys = options.contentKeys ? new ContentKeys() : null;
  }

  /** The records of the next rows. Where one cannot be judged alone, the table is read ahead. */
  async read(rows: Row[]): Promise<IncomingRecord[] | Held> {
    const records: IncomingRecord[] = [];
    for (const row of rows) {
      const label = this.table.exported ? null : totalLabelIn(this.table.cellsOf(row));
      if (label !== null && !this.totalLabels) {
        const { key, time } = this.fields;
        const others = this.table.fields.filter((field) => field !== key && field !== time);
        this.totalLabels = await findTotalLabels(this.table, others);
      }
      const isTotal = label !== null && this.totalLabels!.has(label);
      let record = this.readRow(row, isTotal);
      if (isHeld(record) && record.field === "options.dateOrder")
        record = (await this.settleOrder(this.fields.time.read(row))) ?? this.readRow(row, isTotal);
      if (isHeld(record)) return record;
      if (record) records.push(record);
    }
    return records;
  }

  /** Reads ahead only as far as it takes to settle the order of dates that are written like `open`. */
  private async settleOrder(open: string): Promise<Held | null> {
    for await (const rows of this.table.rows()) {
      if (this.times.isOrderSettled(open)) break;
      if (isHeld(rows)) return rows;
      for (const row of rows) this.times.settleOrder(this.fields.time.read(row), row.line);
    }
    return null;
  }

  /** Null for a row that is left out. After a Held, the same row may be read again. */
  private readRow(row: Row, isTotal: boolean): IncomingRecord | Held | null {
    const { line } = row;
    if (
      this.secondHeader !== null &&
      this.table.fields.some((field) => isDateText(field.read(row)))
    )
      return twoTables(this.secondHeader);
    const written = this.fields.key?.read(row) ?? "";
    if (isTotal && this.fields.time.read(row) !== "" && !this.table.isTotal(row, written))
      return this.leaveOutTotal(row);
    const time = this.checkFilled(row, written) ?? this.timeOf(row);
    if ("held" in time) return this.leaveOut(row, written, time);
    const unlikely = this.checkYear(row, time);
    if (unlikely) return unlikely;
    if (this.secondHeader !== null) return twoTables(this.secondHeader);
    if (this.totals.count > 0 && !this.options.skipIncomplete) {
      return invalid(
        FILE_FIELD,
        `Line ${this.totals.first[0]} has no time and looks like a total, but more records follow it. Remove the row, or give it a time. ${OR_SKIP}`,
      );
    }
    const data = this.table.dataOf(row);
    if (typeof data !== "string") return data;
    if (data.length > LIMITS.jsonBytes / 3 && Buffer.byteLength(data) > LIMITS.jsonBytes) {
      return outOfRange(
        FILE_FIELD,
        `Line ${line}: the record is over the limit of 256 KiB. Shorten it.`,
      );
    }
    this.records++;
    this.hasPlainDates ||= time.dateOnly;
    const key = written || this.makeKey(row, time, data);
    return isHeld(key) ? key : { key, time: time.time, dateOnly: time.dateOnly, data, line };
  }

  warnings(): Warning[] {
    const { totals, incomplete } = this;
    const warnings = this.table.warnings?.() ?? [];
    if (incomplete.count > 0) {
      const message = `Rows left out for having no key, no readable time or too few cells: ${grouped(incomplete.count)}, on ${incomplete.list}.`;
      warnings.push(warning("ROWS_LEFT_OUT", "options.skipIncomplete", message));
    }
    if (totals.count > 0) {
      const message =
        totals.count === 1
          ? `Line ${totals.first[0]} is a total, and was left out.`
          : `Totals that were left out: ${grouped(totals.count)}, on ${totals.list}.`;
      warnings.push(warning("ROWS_LEFT_OUT", FILE_FIELD, message));
    }
    const { count, firstLine } = this.times.clockChanges;
    if (count > 0) {
      const message = `Times that a clock change skipped or repeated: ${grouped(count)}, the first on line ${firstLine}. A skipped time moves forward, and a repeated one takes its first pass.`;
      warnings.push(warning("CLOCK_CHANGE", FILE_FIELD, message));
    }
    const isDateAlone = this.hasPlainDates && !this.fields.timeOfDay && !this.table.exported;
    const ignored = isDateAlone ? timesOfDayIn(this.table) : [];
    if (ignored.length > 0) {
      const message = `The records have the plain date in ${quote(this.fields.time.name)}, without the times in ${quote(ignored[0]!)}. Give options.timeOfDayField to join the two.`;
      warnings.push(warning("TIME_OF_DAY_IGNORED", "options.timeOfDayField", message, ignored));
    }
    return warnings;
  }

  private makeKey(row: Row, { time }: RecordTime, data: string): string | Held {
    if (!this.contentKeys) return String(this.records);
    const content = this.table.contentOf?.(row) ?? data;
    // An export keeps the time outside the data.
    return this.contentKeys.next(this.table.exported ? `[${time},${content}]` : content, row.line);
  }

  private checkFilled(row: Row, key: string): Held | null {
    const { key: keyField, time } = this.fields;
    if (keyField && key === "") {
      const option = this.options.keyFields ? "options.keyFields" : "options.keyField";
      return emptyField(row.line, "key", keyField.name, option);
    }
    if (time.read(row) === "") return emptyField(row.line, "time", time.name, "options.timeField");
    return this.table.checkCells(row);
  }

  private checkYear(row: Row, { time }: RecordTime): Held | null {
    const unlikely = UNLIKELY_YEARS.find(({ from, to }) => time >= from && time < to);
    if (!unlikely || this.table.exported) return null;
    const { firstYear } = this.options;
    const year = new Date(time).getUTCFullYear();
    if (firstYear != null && year >= firstYear && year < firstYear + 100) return null;
    return ambiguous(
      FILE_FIELD,
      `Line ${row.line}: ${quote(this.fields.time.read(row))} is in the year ${year}, which may be ${unlikely.what}. Write the date in the Gregorian calendar. If it is meant as it stands, give options.firstYear a year less than 100 before it.`,
    );
  }

  private timeOf(row: Row): RecordTime | Held {
    const date = this.fields.time.read(row);
    const clock = this.fields.timeOfDay?.read(row);
    if (clock === undefined) return this.times.read(date, row.line);
    return this.times.readApart(date, clock, row.line);
  }

  private leaveOutTotal(row: Row): Held | null {
    if (!this.options.skipIncomplete) {
      return ambiguous(
        FILE_FIELD,
        `Line ${row.line} is labelled as a total and adds up other rows, so a sum would count them twice. Remove the totals. ${OR_SKIP}`,
      );
    }
    this.totals.add(row.line);
    return null;
  }

  /** Several names and no digit, with one of them the name of a time column. */
  private isHeader(row: Row): boolean {
    const cells = this.table.fields.map((field) => field.read(row)).filter((cell) => cell !== "");
    const namesTime = (cell: string): boolean =>
      isDateName(cell) || foldName(cell) === foldName(this.fields.time.name);
    return cells.length > 1 && cells.some(namesTime) && !cells.some((cell) => /\d/.test(cell));
  }

  private leaveOut(row: Row, key: string, flaw: Held): Held | null {
    // Of a key from several columns, a total fills only the one with its label.
    const label = this.options.keyFields ? key.replace(/^\/+|\/+$/g, "") : key;
    if (this.table.isTotal(row, label)) {
      this.totals.add(row.line);
      return null;
    }
    const isIncomplete = INCOMPLETE.has(flaw.field) && flaw.reason !== "AMBIGUOUS";
    if (!isIncomplete) return flaw;
    if (this.isHeader(row)) {
      if (!this.options.skipIncomplete) return twoTables(row.line);
      this.secondHeader ??= row.line;
    }
    if (!this.options.skipIncomplete) return { ...flaw, message: `${flaw.message} ${OR_SKIP}` };
    const deletes = replaceOption(this.options);
    if (deletes && key !== "") {
      return invalid(
        deletes,
        `Line ${row.line} is incomplete, but has the key ${quote(key)}, so leaving it out would delete that record. Complete or remove the row, or import without ${deletes}.`,
      );
    }
    this.incomplete.add(row.line);
    return null;
  }
}

function emptyField(line: number, role: "key" | "time", name: string, option: string): Held {
  return missing(
    option,
    `Line ${line} has no ${role} in ${quote(name)}. Fill it in, remove the row, or name another column with ${option}.`,
  );
}
