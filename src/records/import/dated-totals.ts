// Tells a row of totals that has a date from a record. Its label is not enough, since a shop may be
// called Total. A label marks totals only if the rows that have it add up the other rows.

import { isHeld } from "../../base/held.js";
import { parseNumber } from "../numbers.js";
import type { Field, Row, Table } from "./table.js";

const WORDS = [
  "total(?:s|t|i|es?)?|ｔｏｔａｌ|\\bsum|summe|gesamt|totaal|summa|suma|\\bsoma|\\bi alt|yhteensä|kokku",
  "razem|celkem|spolu|skupaj|ukupno|összesen|toplam|σύνολο|итого?|всего|разом|всього",
  "jumlah|tổng|รวม|المجموع|الإجمالي|[合小总總日月][計计]|^計|합계|소계|총계",
].join("|");
/** Nothing but the word, such as "Total:" or "Zwischensumme". */
export const TOTAL = new RegExp(`^(?:grand |sub-?|sous-|gesamt|zwischen)?(?:${WORDS}):?$`, "i");
/** Also "Daily total" and "Tagessumme März". */
const HAS_TOTAL = new RegExp(`(?:${WORDS})(?![a-zа-я])`, "i");
const LONGEST_LABEL = 40;
const MOST_LABELS = 10_000;

/** The cell that may mark a row as a total, without the digits in which "Total 1 June" would differ. */
export function totalLabelIn(cells: readonly unknown[]): string | null {
  const label = cells.find(
    (cell): cell is string =>
      typeof cell === "string" && cell.length <= LONGEST_LABEL && HAS_TOTAL.test(cell),
  );
  return label?.replace(/\d/g, "").trim().toLowerCase() ?? null;
}

/** The sum of some rows in each column of numbers, under either decimal mark. */
class Sums {
  rows = 0;
  private readonly values: number[] = [];

  add(amounts: number[]): this {
    this.rows++;
    for (const [index, amount] of amounts.entries())
      this.values[index] = (this.values[index] ?? 0) + amount;
    return this;
  }

  /** One column is enough, since a balance or a price does not add up. */
  matches(other: Sums): boolean {
    const isNear = (value: number, index: number): boolean =>
      value !== 0 && Math.abs(value - (other.values[index] ?? 0)) < 0.005;
    return this.values.some(isNear);
  }
}

/** What is known about the rows that have one label. */
interface Evidence {
  sums: Sums;
  /** How many of them are the sum of the rows just above or below. */
  matched: number;
}

/** The labels of the table's totals. It reads the whole table. `fields` may hold amounts. */
export async function findTotalLabels(table: Table, fields: Field[]): Promise<Set<string>> {
  const numeric = fields.filter((field) =>
    table.sample.some((row) => parseNumber(field.read(row))),
  );
  const amountsOf = (row: Row): number[] =>
    numeric.flatMap((field) => {
      const { POINT = 0, COMMA = 0 } = parseNumber(field.read(row))?.readings ?? {};
      return [Number(POINT), Number(COMMA)];
    });
  const byLabel = new Map<string, Evidence>();
  const records = new Sums();
  /** The records since the last labelled row. */
  let group = new Sums();
  /** The last labelled row, if the group above it did not match. It may head the group below. */
  let unmatched: { label: string; row: Sums; evidence: Evidence } | null = null;

  const endGroup = (): void => {
    if (unmatched && addsUp(unmatched.label, unmatched.row, group)) unmatched.evidence.matched++;
    [group, unmatched] = [new Sums(), null];
  };
  for await (const rows of table.rows()) {
    // The import reports this fault when it gets there.
    if (isHeld(rows)) break;
    for (const row of rows) {
      const amounts = amountsOf(row);
      const label = totalLabelIn(table.cellsOf(row));
      if (label === null || byLabel.size > MOST_LABELS) {
        records.add(amounts);
        group.add(amounts);
        continue;
      }
      const evidence = byLabel.get(label) ?? { sums: new Sums(), matched: 0 };
      byLabel.set(label, evidence);
      evidence.sums.add(amounts);
      const own = new Sums().add(amounts);
      const isSum = addsUp(label, own, group) || addsUp(label, own, records);
      endGroup();
      if (isSum) evidence.matched++;
      else unmatched = { label, row: own, evidence };
    }
  }
  endGroup();
  const totals = [...byLabel].filter(
    ([label, { sums, matched }]) => matched > sums.rows / 2 || addsUp(label, sums, records),
  );
  return new Set(totals.map(([label]) => label));
}

/** Two neighbours may have the same amount by chance, so only a bare label can be the total of one row. */
function addsUp(label: string, total: Sums, records: Sums): boolean {
  return (records.rows > 1 || TOTAL.test(label)) && total.matches(records);
}
