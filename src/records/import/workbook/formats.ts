// What a cell's number format says about its value: that it is a date, or has a currency, a unit
// or a sign that the stored number lacks.

import { parseNumber } from "../../numbers.js";

export interface Format {
  kind: "number" | "date" | "duration";
  /** The text that it shows before and after the digits of a positive number. */
  before: string;
  after: string;
  currency: string | null;
  /** It shows a minus, or a word such as Cr, whatever the sign of the stored number is. */
  addsSign: boolean;
}

export const GENERAL: Format = {
  kind: "number",
  before: "",
  after: "",
  currency: null,
  addsSign: false,
};

/** The ids of the formats that a workbook uses without spelling them out, in every locale. */
const BUILT_IN_DATES: [first: number, last: number][] = [
  [14, 22],
  [27, 36],
  [45, 47],
  [50, 58],
  [71, 81],
];
const BUILT_IN_DURATION = 46;
const LONGEST_CODE = 255;
/** Quoted text, an escaped character, padding, a currency with its locale, other brackets, or code. */
const TOKEN =
  /"(?<quoted>[^"]*)"|\\(?<escaped>.)|[_*].|\[\$(?<symbol>[^\]-]*)[^\]]*\]|\[[^\]]*\]|General|E[-+]|./gi;
const SIGN_WORD = /^(?:dr|cr|debit|credit|soll|haben|借|貸|贷|▲|△)\.?$/i;

export function formatOf(id: number, code: string | undefined): Format {
  if (code !== undefined) return parseFormat(code.slice(0, LONGEST_CODE));
  if (id === BUILT_IN_DURATION) return { ...GENERAL, kind: "duration" };
  const isDate = BUILT_IN_DATES.some(([first, last]) => id >= first && id <= last);
  return isDate ? { ...GENERAL, kind: "date" } : GENERAL;
}

function parseFormat(code: string): Format {
  const all = [...code.matchAll(TOKEN)];
  // Sections are separated by semicolons. The first is for positive numbers, and the second for negative ones.
  const end = all.findIndex(([token]) => token === ";");
  const tokens = end < 0 ? all : all.slice(0, end);
  const has = (pattern: RegExp): boolean => tokens.some(([token]) => pattern.test(token));
  const isDigit = ([token]: RegExpMatchArray): boolean => /^(?:[0#?@]|General)$/i.test(token);
  if (has(/^\[(?:h+|m+|s+)\]$/i)) return { ...GENERAL, kind: "duration" };
  // Beside digits, a bare letter is a unit. Only seconds have digits after them, as in ss.000.
  const isNumber = has(/^(?:[#?]|General)$/i) || (has(/^0$/) && !/s\.0/i.test(code));
  if (!isNumber && has(/^[ymdhsbe]$/i)) return { ...GENERAL, kind: "date" };
  if (!tokens.some(isDigit)) return GENERAL;

  const before = shownBy(tokens.slice(0, tokens.findIndex(isDigit)));
  const after = shownBy(tokens.slice(tokens.findLastIndex(isDigit) + 1));
  const one = parseNumber(`${before} 1 ${after}`);
  const showsMinus = one?.readings.POINT === "-1";
  const showsWord = end < 0 && (SIGN_WORD.test(before) || SIGN_WORD.test(after));
  // With a condition such as [<0], the section is chosen by the number itself.
  const addsSign = (showsMinus || showsWord) && !has(/^\[[<>=]/);
  return { kind: "number", before, after, currency: one?.currency ?? null, addsSign };
}

function shownBy(tokens: RegExpMatchArray[]): string {
  const texts = tokens.map(({ 0: token, groups = {} }) => {
    const isShown = token.length === 1 && !".,%".includes(token);
    return groups.quoted ?? groups.escaped ?? groups.symbol ?? (isShown ? token : "");
  });
  return texts.join("").trim();
}
