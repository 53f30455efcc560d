// Adds up the records that it is handed, by period and group. It keeps only its rows, so its
// memory goes by their number and not by the records'. All of it is pure.

import type Big from "big.js";
import { type Held, outOfRange } from "../../base/held.js";
import { type Json, grouped } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import { compareText } from "../../records/record.js";
import { UNIT_OF, type WindowDefinition, calendarOf } from "../../time/windows/definition.js";
import { numberUnits, positionAt } from "../../time/windows/units.js";
import type { Window } from "../../time/windows/window.js";
import { type DoubtListener, Doubts } from "../doubts.js";
import { type Fold, type Reading, foldOf, foldValue, isEmpty, numberReader } from "../reading.js";
import { valueAt } from "../values.js";
import { CurrencyWatch, currenciesOf, mixedCurrencies } from "./currencies.js";
import {
  type Summary,
  type SummaryDefinition,
  type SummaryRow,
  namedFields,
} from "./definition.js";
import {
  type Accumulator,
  Decimal,
  MEASURES,
  type Memory,
  type Total as TotalOf,
} from "./measures.js";

const MOST_ROWS = 10_000;
const MOST_GROUP_CHARACTERS = 4_000_000;
const MOST_DISTINCT_VALUES = 1_000_000;
/** Past this, text such as 1e999999999 would take gigabytes to add exactly. */
const MOST_DIGITS = 400;

type Total = TotalOf<Json | Big>;

interface Row {
  from: number | null;
  group: Json[];
  accumulators: Accumulator<Json | Big>[];
  /** One for each input. */
  currencies: CurrencyWatch[];
}

/** Finds a row by its period and then by each value of its group, with no text built for it. */
interface RowTree {
  row?: Row;
  byValue?: Map<Json, RowTree>;
  /** For lists and objects, by their JSON. */
  byJson?: Map<Json, RowTree>;
}

/** One field as the measures take it. Several measures of a field share one reading of it. */
interface Input {
  field: string | null;
  takes: "values" | "numbers";
  currencyField: string | null;
  /** The input that first named the field, such as `summary.measures.0.field`. */
  path: string;
  /** Undefined for a value that its measures pass over. */
  read(data: Json, row: CurrencyWatch): Json | Big | undefined;
  /** The fields that may name its currency, and the currencies of its total. */
  currencyFields: readonly string[];
  currencies: CurrencyWatch;
  /** The measures that take it, by their index. */
  measures: number[];
}

export interface SummaryRequest {
  /** The input that held the definition: `summary` or `of`. */
  path: string;
  definition: SummaryDefinition;
  reading: Reading;
  window: Window;
  calendar: WindowDefinition;
}

export class Summarizer {
  private readonly doubts = new Doubts();
  private readonly memory: Memory = { values: 0 };
  private readonly inputs: Input[] = [];
  private readonly totals: Total[];
  private readonly rows: Row[] = [];
  private readonly tree: RowTree = {};
  private readonly fold: Fold;
  private readonly seenFields = new Set<string>();
  private groupCharacters = 0;
  private period = { from: Infinity, to: -Infinity };
  private overLimit: Held | null = null;

  constructor(private readonly request: SummaryRequest) {
    const { measures, groupBy, every } = request.definition;
    this.fold = foldOf(request.reading);
    for (const index of measures.keys()) this.inputFor(index).measures.push(index);
    this.totals = measures.map(({ op }) => MEASURES[op].start(this.memory));
    if (groupBy.length > 0) return;
    if (every === null) this.rowFor(null, []);
    else {
      const { from, to } = request.window;
      for (let at = from; at < to && !this.held; at = this.period.to)
        this.rowFor(this.periodStart(at), []);
    }
  }

  /** Once this is set, further records are of no use. */
  get held(): Held | null {
    return this.overLimit ?? this.doubts.held;
  }

  /** The fields that none of the records had. */
  get unseenFields(): { field: string; path: string }[] {
    const { path, definition } = this.request;
    return namedFields(path, definition).filter(({ field }) => !this.seenFields.has(field));
  }

  add(at: number, data: Json): void {
    const { groupBy, every } = this.request.definition;
    const group = groupBy.map((field) => this.valueOf(data, field) ?? null);
    const row = this.rowFor(every === null ? null : this.periodStart(at), group);
    if (!row) return;
    for (const [place, input] of this.inputs.entries()) {
      const value = input.read(data, row.currencies[place]!);
      if (value === undefined) continue;
      for (const index of input.measures) row.accumulators[index]!.add(value);
    }
    if (this.memory.values > MOST_DISTINCT_VALUES) {
      const field = `${this.request.path}.measures`;
      this.overLimit ??= outOfRange(
        field,
        `The distinct counts are over the limit of ${grouped(MOST_DISTINCT_VALUES)} values, in the rows and the totals together. Shorten the window.`,
      );
    }
  }

  result(): Summary | Held {
    if (this.held) return this.held;
    const rows = this.rows.map(({ from, group, accumulators, currencies }) => ({
      from,
      group,
      values: this.figuresOf(accumulators, currencies),
    }));
    return {
      definition: this.request.definition,
      totals: this.figuresOf(
        this.totals,
        this.inputs.map(({ currencies }) => currencies),
      ),
      currencies: this.totals.map((_, index) => this.inputFor(index).currencies.first),
      rows: rows.sort(compareRows),
      warnings: [...this.doubts.warnings, ...this.currencyWarnings()],
    };
  }

  /** A figure that would add two currencies is null. */
  private figuresOf(
    accumulators: Pick<Total, "result">[],
    currencies: CurrencyWatch[],
  ): (string | null)[] {
    const mixed = this.inputs.flatMap((input, place) =>
      currencies[place]!.mix && !this.addsAnyCurrency(input) ? input.measures : [],
    );
    return accumulators.map((each, index) => (mixed.includes(index) ? null : each.result()));
  }

  private addsAnyCurrency({ currencyField }: Input): boolean {
    return this.request.reading.isLegacy && currencyField === null;
  }

  private valueOf(data: Json, field: string): Json | undefined {
    const found = valueAt(data, field, this.fold);
    if (found !== undefined) this.seenFields.add(field);
    return found;
  }

  /** Equal for the values that are one group: `Paid` and `paid`, or a workbook's 41 and a CSV's "41". */
  private comparable(value: Json): Json {
    return this.request.reading.isLegacy || typeof value === "object"
      ? value
      : foldValue(String(value));
  }

  private inputFor(index: number): Input {
    const { definition, reading } = this.request;
    const { op, field, currencyField } = definition.measures[index]!;
    const { takes } = MEASURES[op];
    const shared = this.inputs.find(
      (input) =>
        input.field === field && input.takes === takes && input.currencyField === currencyField,
    );
    if (shared) return shared;
    const path = `${this.request.path}.measures.${index}.field`;
    const currencyFields = currencyField ? [currencyField] : reading.currencyFields;
    const currencies = new CurrencyWatch();
    const readAmount = field !== null && takes === "numbers" && this.amountReader(field, path);
    const read: Input["read"] = (data, row) => {
      if (field === null) return true;
      const found = this.valueOf(data, field);
      if (found === undefined) return undefined;
      if (!readAmount) return isEmpty(found, this.fold) ? undefined : this.comparable(found);
      const amount = readAmount(found);
      if (amount && currencyField !== "") {
        const own = currenciesOf(amount.unit, data, currencyFields);
        row.add(own);
        currencies.add(own);
      }
      return amount?.number;
    };
    const input = {
      field,
      takes,
      currencyField,
      path,
      read,
      currencyFields,
      currencies,
      measures: [],
    };
    this.inputs.push(input);
    return input;
  }

  private amountReader(
    field: string,
    path: string,
  ): (found: Json) => { number: Big; unit: string | null } | undefined {
    const onDoubt: DoubtListener = (doubt) => this.doubts.add({ ...doubt, field, path });
    const read = numberReader(field, this.request.reading, onDoubt);
    return (found) => {
      const amount = read(found);
      if (!amount) return undefined;
      const number = amount.decimal.length <= MOST_DIGITS && new Decimal(amount.decimal);
      if (number && Math.abs(number.e) <= MOST_DIGITS) return { number, unit: amount.unit };
      onDoubt({ kind: "NOT_A_NUMBER", found });
      return undefined;
    };
  }

  /** Null past a limit. */
  private rowFor(from: number | null, group: Json[]): Row | null {
    let tree = branchOf(this.tree, from);
    for (const value of group) tree = branchOf(tree, this.comparable(value));
    if (tree.row) return tree.row;
    this.groupCharacters += JSON.stringify(group).length;
    if (this.rows.length === MOST_ROWS || this.groupCharacters > MOST_GROUP_CHARACTERS) {
      const { path } = this.request;
      this.overLimit ??= outOfRange(
        group.length > 0 ? `${path}.groupBy` : `${path}.every`,
        `The summary is over the limit of ${grouped(MOST_ROWS)} rows, or of ${grouped(MOST_GROUP_CHARACTERS)} characters in its groups. Take longer periods, fewer groups or a shorter window.`,
      );
      return null;
    }
    const accumulators = this.totals.map((total) => total.newRow());
    tree.row = {
      from,
      group,
      accumulators,
      currencies: this.inputs.map(() => new CurrencyWatch()),
    };
    this.rows.push(tree.row);
    return tree.row;
  }

  /** The first period starts with the window. Records come in order, so the last one is kept. */
  private periodStart(at: number): number {
    const { definition, window, calendar } = this.request;
    if (definition.every !== null && (at < this.period.from || at >= this.period.to)) {
      const position = positionAt(window.timeZone, at);
      const units = numberUnits(calendarOf(calendar), position, UNIT_OF[definition.every]);
      const to = Math.max(units.startOf(units.current + 1), at + 1);
      this.period = { from: units.startOf(units.current), to };
    }
    return Math.max(this.period.from, window.from);
  }

  private currencyWarnings(): Warning[] {
    return this.inputs.flatMap((input, place) => {
      const { field, path, currencies, currencyFields } = input;
      const { mix } = currencies;
      if (field === null || !mix) return [];
      const isAnyRowMixed = this.rows.some((row) => row.currencies[place]!.mix);
      const source = currencyFields[mix.source];
      const isGrouped = this.request.definition.groupBy.some(
        (name) => this.fold(name) === this.fold(source ?? ""),
      );
      const withoutTotal = isAnyRowMixed ? "no total" : "no total, but rows";
      const outcome = this.addsAnyCurrency(input) ? "added" : withoutTotal;
      return mixedCurrencies({
        field,
        path,
        mix,
        currencyField: isGrouped && isAnyRowMixed ? undefined : source,
        outcome,
      });
    });
  }
}

function branchOf(tree: RowTree, value: Json): RowTree {
  const isNested = typeof value === "object" && value !== null;
  const branches = isNested ? (tree.byJson ??= new Map()) : (tree.byValue ??= new Map());
  const key = isNested ? JSON.stringify(value) : value;
  let branch: RowTree | undefined = branches.get(key);
  if (!branch) branches.set(key, (branch = {}));
  return branch;
}

function compareRows(a: SummaryRow, b: SummaryRow): number {
  const orders = a.group.map((value, index) => compareValues(value, b.group[index] ?? null));
  return (a.from ?? 0) - (b.from ?? 0) || (orders.find((order) => order !== 0) ?? 0);
}

/** Null first, then booleans, numbers, text by code point, and lists and objects as JSON. */
function compareValues(a: Json, b: Json): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  const rank = (value: Json): number =>
    value === null ? -1 : ["boolean", "number", "string", "object"].indexOf(typeof value);
  return rank(a) - rank(b) || compareText(JSON.stringify(a), JSON.stringify(b));
}
