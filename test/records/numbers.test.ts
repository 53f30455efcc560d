import fc from "fast-check";
import { expect, test } from "vitest";
import { parseNumber } from "../../src/records/numbers.js";

const valueOf = (text: string, mark = "POINT") => Number(parseNumber(text)?.readings[mark]);

test.each([
  ["1,120.00", 1120, "POINT"],
  ["1.120,00", 1120, "COMMA"],
  ["120,50", 120.5, "COMMA"],
  ["1 120,50", 1120.5, "COMMA"],
  ["1'120.50", 1120.5, "POINT"],
  ["1,20,000.00", 120_000, "POINT"],
  ["1.234.567", 1_234_567, "COMMA"],
  ["0,200", 0.2, "COMMA"],
  ["1234.567", 1234.567, "POINT"],
  ["1\u202F200", 1200, null],
  ["$220.00", 220, "POINT"],
  ["$.50", 0.5, "POINT"],
  ["- $220.00", -220, "POINT"],
  ["$-220", -220, null],
  ["+ $64.20", 64.2, "POINT"],
  ["150,00 €", 150, "COMMA"],
  ["EUR 12", 12, null],
  ["R$ 9,90", 9.9, "COMMA"],
  ["Fr.12", 12, null],
  ["(45.00)", -45, "POINT"],
  ["($45.00)", -45, "POINT"],
  ["12.50-", -12.5, "POINT"],
  ["－１，２５０．５", -1250.5, "POINT"],
  ["１２００円", 1200, null],
  ["12,-", 12, null],
  ["-12,-- €", -12, null],
  ["Fr. 1'200.–", 1200, null],
  ["1.200,-", 1200, null],
  ["$ 1.200.-", 1200, null],
  ["12:-", 12, null],
  ["\u200E12,50\u200B", 12.5, "COMMA"],
  ["−3", -3, null],
  [" +1e3 ", 1000, null],
])("%j is %d under either mark", (text, value, shows) => {
  expect([valueOf(text), valueOf(text, "COMMA"), parseNumber(text)?.shows]).toEqual([
    value,
    value,
    shows,
  ]);
});

test.each(
  "|-|10 kg|12%|10²|INV-12|APP 7|2026-03-02|14.03.2026|09:30|1,2,3|1,12,34|1.200.5|1,200,5|1 2|1,200 000|--5|-(5)|(5|12,-5|,-|0x10|Infinity|$|$5 or $6".split(
    "|",
  ),
)("%j is no number", (text) => expect(parseNumber(text)).toBeNull());

const inThrees = (separator: string) => (whole: string) =>
  whole.replace(/\B(?=(\d{3})+$)/g, separator);
const STYLES = [
  ["POINT", inThrees("")],
  ["POINT", inThrees(",")],
  ["POINT", inThrees("'")],
  ["POINT", (whole: string) => whole.replace(/\B(?=(\d\d)*\d{3}$)/g, ",")],
  ["COMMA", inThrees("")],
  ["COMMA", inThrees(".")],
  ["COMMA", inThrees(" ")],
  ["COMMA", inThrees("\u00A0")],
] as const;

test("any amount, in any style, reads back as itself", () => {
  fc.assert(
    fc.property(
      fc.oneof(fc.bigInt(0n, 2000n), fc.bigInt(0n, 10n ** 24n)),
      fc.stringMatching(/^\d{0,4}$/),
      fc.constantFrom(...STYLES),
      fc.constantFrom("#", "$#", "# €", "EUR #", "#\u00A0CHF", "£ #"),
      fc.constantFrom("#", "+#", "-#", "- #", "(#)", "#-"),
      (whole, fraction, [mark, group], currency, sign) => {
        const digits =
          group(String(whole)) + (fraction && (mark === "POINT" ? "." : ",") + fraction);
        const number = parseNumber(sign.split("#").join(currency.split("#").join(digits)))!;
        const expected = (/[-(]/.test(sign) ? "-" : "") + whole + (fraction && `.${fraction}`);
        expect(number.readings[mark]).toBe(expected);
        expect([mark, null]).toContain(number.shows);
        const hasTwoReadings = number.readings.POINT !== number.readings.COMMA;
        expect(hasTwoReadings).toBe(/^[1-9]\d{0,2}[.,]\d{3}$/.test(digits));
      },
    ),
    { seed: 16, numRuns: 3000 },
  );
});
