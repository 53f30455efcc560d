// Rows that are no records: totals with a date, a second table's header, a missing header.
import { describe, expect, it } from "vitest";
import { lines, read } from "./reading.js";
import { workbook } from "./workbooks.js";

const BY_CONTENT = { contentKeys: true };
const SKIPPING = { ...BY_CONTENT, skipIncomplete: true };
const csv = (...rows: string[]) =>
  ["Date;Item;Amount", ...rows.map((row) => `2026-06-${row}`)].join("\n");
const itemsOf = (records) => records.map(({ data }) => data.Item);
const saying = (words: string) => ({ message: expect.stringContaining(words) });

describe("totals with a date", () => {
  const DAYS = ["01;a;6,50", "01;b;9", "01;Subtotal;15,50", "02;c;3", "02;Subtotal;3"];
  const cells = DAYS.map((row) => `2026-06-${row}`.split(";"));
  it.each([
    ["under each day", csv(...DAYS)],
    ["in German", csv("01;a;1.200", "01;b;9", "01;Tagessumme 1.6.;1.209", "02;c;3")],
    ["in Japanese", csv("01;a;6", "01;b;9", "01;小計;15", "02;c;3", "02;小計;3", "02;合計;18")],
    ...["Totalt", "I alt", "Yhteensä", "Összesen", "Totales", "รวมทั้งสิ้น", "計", "ＴＯＴＡＬ"].map(
      (label) => [`as ${label}`, csv("01;a;6", "01;b;9", `01;${label};15`, "02;c;3")],
    ),
    ["above each day", csv("01;Total;15", "01;a;6", "01;b;9", "02;Total;3", "02;c;3")],
    ["together at the end", csv("01;a;6", "02;b;9", "02;c;3", "01;Total;6", "02;Total;12")],
    ["in a sheet", workbook({ A: [["Date", "Item", "Amount"], ...cells] })],
    ["in JSON", JSON.stringify(cells.map(([Date, Item, Amount]) => ({ Date, Item, Amount })))],
  ])("%s are held, or left out on request", async (_, file) => {
    expect(await read(file, BY_CONTENT)).toMatchObject(saying("labelled as a total"));
    expect(itemsOf(await read(file, SKIPPING))).toEqual(["a", "b", "c"]);
  });

  it("are found at the end of a long file", async () => {
    const file = `Date,Item,Amount\n${lines(5000, () => "2026-06-01,a,0.10")}2026-06-30,Total,500`;
    expect(await read(file, BY_CONTENT)).toMatchObject(saying("Line 5002 is labelled as a total"));
  });

  it("are not seen in a shop called Total, even where one amount agrees by chance", async () => {
    const file = csv(
      "01;a;50",
      "02;Total;50",
      "03;b;7",
      "04;Total;41",
      "05;c;9",
      "06;Total;60",
      "07;d;5",
      "08;Total Wine;5",
    );
    expect(await read(file, BY_CONTENT)).toHaveLength(8);
  });
});

describe("a second table", () => {
  const FIRST = "Date,Text,Amount\n2026-03-20,Florist,-18\n";
  it.each([
    ["that is wider", `${FIRST}\nDate,Text,Amount,Balance\n2026-03-14,Rent,-700,300`],
    ["of the same width", `${FIRST}\nDate,Text,Fee\n2026-03-14,Rent,2`],
    ["that is narrower", `${FIRST}\nFees\nDate,Fee\n2026-03-14,2`],
    ["with its date elsewhere", `${FIRST}\nFee,Text,Datum\n2,Rent,2026-03-14`],
    [
      "under one with other names",
      "Tag,Wert\n2026-03-20,1\n2026-03-21,2\n\nDate,Text,Amount\n2026-03-14,Rent,-7",
    ],
  ])("%s is held, even where rows may be left out", async (_, file) => {
    expect(await read(file, { ...BY_CONTENT, timeField: "Date" })).toMatchObject({ field: "text" });
    expect(await read(file, { ...SKIPPING, timeField: "Date" })).toMatchObject(
      saying("two tables"),
    );
  });

  it("is not seen in a statement's details, nor in a footer", async () => {
    const file = `Account,From\n4711,2026-03-01\n\n${FIRST}\nExport date,unknown`;
    expect(await read(file, SKIPPING)).toHaveLength(1);
  });
});

it.each([
  ["DEBIT;20260302;Bakery;-5,00\nCREDIT;20260304;Wages;100", {}],
  ["DEBIT,46083,Bakery,-5\nCREDIT,46085,Wages,100", { timeUnit: "EXCEL_DAYS" }],
  [
    workbook({
      A: [
        ["DEBIT", 20260302, -5],
        ["CREDIT", 20260304, 100],
      ],
    }),
    {},
  ],
])("a first record is not taken for the header, case %#", async (file, options) => {
  expect(await read(file, { ...BY_CONTENT, ...options })).toMatchObject(saying("has no header"));
});
