// Numbers as people write them: 1,120.00, 1.120,00, - $220.00, (45.00). All of it is pure.
// Only text such as 1.200 or 1,200 has two readings, and settling that is left to the caller.

import { foldText, usualForm } from "../base/fold-text.js";

export const DECIMAL_MARKS = ["POINT", "COMMA"] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

export interface WrittenNumber {
  /** Its value under each decimal mark, such as `-1120.5`. The two differ if it is ambiguous. */
  readings: Record<DecimalMark, string>;
  /** The decimal mark that its writer must have had in mind, if it shows. */
  shows: DecimalMark | null;
  /** As it is written. From `parseQuantity`, it may be any unit. */
  currency: string | null;
}

/** Narrower than `Number`, which also reads "", "0x10" and "Infinity". */
const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const LONGEST_AMOUNT = 100;
/** As an East Asian keyboard types digits and signs. NFKC on all text would read 10² as 102. */
const FULL_WIDTH = /[\uFF01-\uFF5E]+/g;
/** The digits with their separators, and what stands before and after them. */
const AMOUNT = /^(\D{0,16}?)([.,]?\d+(?:[.,'’\s]\d+)*)(\D{0,16})$/;
const AMBIGUOUS = /^([1-9]\d{0,2})[.,](\d{3})$/;
const UNGROUPED = /^(\d*)(?:([.,])(\d+))?$/;
/** In threes, or as in India: in twos, and then a three. */
const GROUPED =
  /^([1-9]\d{0,2}([.,'’\s])(?:\d{3}\2)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3})(?:([.,])(\d+))?$/;
/** As in `12,-`, `12.--` and the Swedish `12:-`. */
const NO_CENTS = /(?<=\d)[.,:][-–—]{1,2}(?!\d)/;
const SIGNS = /[-+−–()]/g;
/** The signs before the digits, `#` for the digits, and the signs after them. */
const NEGATIVE = /^(?:[-−–]#|#[-−–]|\(#\))$/;
const CURRENCY_SIGN = /^(?:[A-Z]{0,3}\p{Sc}|zł|Kč|kr\.?|Ft|lei|Fr\.|лв\.?|руб\.?|円|元)$/u;

/** The signs that only one currency has. `$`, `¥` and `kr` each stand for several. */
const CODE_OF_SIGN = new Map(
  Object.entries({
    "€": "EUR",
    "£": "GBP",
    US$: "USD",
    R$: "BRL",
    "₹": "INR",
    "₩": "KRW",
    "₽": "RUB",
    "₺": "TRY",
    "₴": "UAH",
    "₪": "ILS",
    "₫": "VND",
    "฿": "THB",
    円: "JPY",
    zł: "PLN",
    Kč: "CZK",
    Ft: "HUF",
  }),
);
/** By code, the signs that each currency is written with. Intl knows those that are not here yet. */
const signsOfCode = new Map([
  ["CHF", ["Fr"]],
  ["BGN", ["лв"]],
  ["RUB", ["руб"]],
  ["CNY", ["元", "¥", "CN¥"]],
]);
/** Digits, and then a unit such as `%`, `kg`, `°C` or `km/h`. */
const WITH_UNIT = /^(.*\d)\s*([%‰]|[°\p{L}][\p{L}²³/]{0,11})$/u;

let currencyCodes: Set<string> | undefined;

/** Whether it is a number as a program writes one. */
export function isPlainNumber(text: string): boolean {
  return PLAIN.test(text.trim());
}

export function isAmbiguous({ readings }: WrittenNumber): boolean {
  return readings.POINT !== readings.COMMA;
}

/** Null for text that is no number. */
export function parseNumber(written: string): WrittenNumber | null {
  const strict = parseStrictNumber(written);
  if (strict || written.length > LONGEST_AMOUNT) return strict;
  const text = usualForm(written);
  const withoutDash = text.replace(NO_CENTS, "");
  const number = withoutDash === written ? null : parseStrictNumber(withoutDash);
  if (!number || withoutDash === text || !isAmbiguous(number)) return number;
  // The dash stands for the decimals, so 1.200,- has no others.
  return certain(number.readings.POINT.replace(".", ""), null, number.currency);
}

/** Reads neither `12,-` nor invisible characters. Old snapshots rest on it, so it must not change. */
export function parseStrictNumber(written: string): WrittenNumber | null {
  const text = written.trim();
  if (PLAIN.test(text)) {
    const sign = text[0] === "-" ? "-" : "";
    const digits = sign || text[0] === "+" ? text.slice(1) : text;
    if (AMBIGUOUS.test(digits)) return readDigits(digits, sign, null);
    return certain(sign + digits, digits.includes(".") ? "POINT" : null, null);
  }
  if (text.length > LONGEST_AMOUNT) return null;
  const narrow = text.replace(FULL_WIDTH, (wide) => wide.normalize("NFKC"));
  if (narrow !== text) return parseStrictNumber(narrow);
  const parts = AMOUNT.exec(text);
  if (!parts) return null;
  const [, before = "", digits = "", after = ""] = parts;
  // The point of `Fr.12` belongs to the currency.
  if (/^\./.test(digits) && /\p{L}$/u.test(before))
    return parseStrictNumber(text.replace(".", ". "));
  const currencies = [before, after].map((side) => side.replace(SIGNS, "").trim()).filter(Boolean);
  if (!currencies.every(isCurrency)) return null;
  const signs = `${before}#${after}`.replace(/[^-+−–()#]/g, "");
  const isNegative = NEGATIVE.test(signs);
  if (!isNegative && !/^(?:\+?#|#\+)$/.test(signs)) return null;
  return readDigits(digits, isNegative ? "-" : "", currencies.at(-1) ?? null);
}

/** Like `parseNumber`, but also reads a number with a unit, such as `20%` or `1,5 kg`. */
export function parseQuantity(written: string): WrittenNumber | null {
  const number = parseNumber(written);
  if (number || written.length > LONGEST_AMOUNT) return number;
  const [, digits, unit = null] = WITH_UNIT.exec(usualForm(written).trim()) ?? [];
  const bare = digits === undefined ? null : parseNumber(digits);
  return bare?.currency === null ? { ...bare, currency: unit } : null;
}

function readDigits(digits: string, sign: string, currency: string | null): WrittenNumber | null {
  const ambiguous = AMBIGUOUS.exec(digits);
  if (ambiguous) {
    const [, first = "", last = ""] = ambiguous;
    const [small, large] = [`${sign}${first}.${last}`, sign + first + last];
    const readings = digits.includes(".")
      ? { POINT: small, COMMA: large }
      : { POINT: large, COMMA: small };
    return { readings, shows: null, currency };
  }
  const ungrouped = UNGROUPED.exec(digits);
  if (ungrouped) {
    const [, whole, mark, fraction] = ungrouped;
    return certain(sign + decimalOf(whole, fraction), markOf(mark), currency);
  }
  const grouped = GROUPED.exec(digits);
  if (!grouped) return null;
  const [, whole = "", separator = ",", mark, fraction] = grouped;
  if (mark === separator) return null;
  const otherMark = separator === "," ? "POINT" : separator === "." ? "COMMA" : null;
  const decimal = decimalOf(whole.replace(/\D/g, ""), fraction);
  return certain(sign + decimal, markOf(mark) ?? otherMark, currency);
}

function certain(
  decimal: string,
  shows: DecimalMark | null,
  currency: string | null,
): WrittenNumber {
  return { readings: { POINT: decimal, COMMA: decimal }, shows, currency };
}

function decimalOf(whole: string | undefined, fraction: string | undefined): string {
  return fraction === undefined ? (whole ?? "") : `${whole || "0"}.${fraction}`;
}

function markOf(character: string | undefined): DecimalMark | null {
  if (character === undefined) return null;
  return character === "." ? "POINT" : "COMMA";
}

function isCurrency(text: string): boolean {
  return CURRENCY_SIGN.test(text) || currencyCode(text) === text;
}

/** The ISO 4217 code that the text is, in any case and width. */
function currencyCode(text: string): string | null {
  if (text.length !== 3) return null;
  const code = foldText(text);
  return (currencyCodes ??= new Set(Intl.supportedValuesOf("currency"))).has(code) ? code : null;
}

/** The code of the currency that a code or a sign stands for, if that is certain. */
export function currencyOf(text: string): string | null {
  return currencyCode(text) ?? CODE_OF_SIGN.get(text) ?? null;
}

/** Whether the currency is written with that sign, as USD and CAD are with `$`. */
export function isSignOf(written: string, currency: string): boolean {
  const sign = written.replace(".", "");
  if (currencyCode(currency) === null) return foldText(sign) === currency;
  if (!signsOfCode.has(currency)) {
    const signs = (["symbol", "narrowSymbol"] as const).map((currencyDisplay) =>
      (0)
        .toLocaleString("en", { style: "currency", currency, currencyDisplay })
        .replace(/[\d.\s]/g, ""),
    );
    signsOfCode.set(currency, signs);
  }
  return signsOfCode.get(currency)!.includes(usualForm(sign));
}
