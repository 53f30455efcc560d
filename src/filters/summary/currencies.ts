// Notices when a figure would add amounts of two currencies.

import { foldText, usualForm } from "../../base/fold-text.js";
import { quote } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import { currencyOf, isSignOf } from "../../records/numbers.js";
import { isEmpty } from "../reading.js";
import { asText, valueAt } from "../values.js";
import type { Currencies } from "./definition.js";

/** What exports write where a row has no currency. */
const PLACEHOLDER = /^(?:[-–—]+|n\/a|null|none)$/i;

export interface Mix {
  /** The place in `Currencies` where two amounts differed. */
  source: number;
  currencies: [string, string];
}

/**
 * The currency in the amount itself goes first if it is certain, as `€` and `EUR` are. A sign such
 * as `$`, which several currencies share, stands for the field's currency if that is written so.
 * Where the two do not fit, neither is believed, and the amount is added only to others like it.
 */
export function currenciesOf(
  written: string | null,
  data: Json,
  fields: readonly string[],
): Currencies {
  const own = written === null ? null : currencyOf(written);
  if (fields.length === 0) return [own ?? written];
  return fields.map((field) => {
    if (own !== null) return own;
    const found = valueAt(data, field, foldText) ?? null;
    if (isEmpty(found)) return written;
    const text = usualForm(asText(found) ?? JSON.stringify(found))
      .trim()
      .replace(/\.$/, "");
    if (PLACEHOLDER.test(text)) return written;
    const named = currencyOf(text) ?? foldText(text);
    return written === null || isSignOf(written, named) ? named : `${written} (marked ${named})`;
  });
}

/** Watches the amounts that go into one figure. */
export class CurrencyWatch {
  mix: Mix | null = null;
  readonly first: Currencies = [];

  add(currencies: Currencies): void {
    for (const [source, currency] of currencies.entries()) {
      if (currency === null) continue;
      const first = (this.first[source] ??= currency);
      if (first !== currency) this.mix ??= { source, currencies: [first, currency] };
    }
  }
}

export function areMixed(left: Currencies = [], right: Currencies = []): boolean {
  const watch = new CurrencyWatch();
  watch.add(left);
  watch.add(right);
  return watch.mix !== null;
}

interface MixedFigure {
  /** The measure's field, and the input that names it. */
  field: string;
  path: string;
  mix: Mix;
  /** The field that tells the currencies apart, if one does. */
  currencyField: string | undefined;
  /** What became of it: nothing is left out of an earlier release's snapshot. */
  outcome: "added" | "no total" | "no total, but rows";
}

export function mixedCurrencies({
  field,
  path,
  mix,
  currencyField,
  outcome,
}: MixedFigure): Warning {
  const amounts = `${quote(field)} has amounts in ${mix.currencies.join(" and in ")}`;
  const advice =
    currencyField === undefined
      ? "Correct the amounts, or add a condition that keeps one currency."
      : `Group by ${quote(currencyField)}, or give the measure the currencyField "" if it is no money.`;
  const message = {
    added: `${amounts}, which were taken as one currency. ${advice}`,
    "no total": `${amounts}, so it has no total. ${advice}`,
    "no total, but rows": `${amounts}, so it has no total. Each row is in one currency${currencyField === undefined ? "" : `, which ${quote(currencyField)} names`}.`,
  }[outcome];
  return warning("MIXED_CURRENCIES", path, message, currencyField ? [currencyField] : []);
}
