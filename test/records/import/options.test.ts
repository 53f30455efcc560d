import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { lines, read, timesOf } from "./reading.js";

const keysOf = async (file, options) => (await read(file, options)).map(({ key }) => key);

async function warningsOf(file, options = {}) {
  let warnings;
  await read(file, options, (progress) => (warnings = progress.warnings));
  return warnings;
}

describe("keys", () => {
  it("from content count equal rows, however the file is laid out", async () => {
    const options = { contentKeys: true };
    const content = '{"date":"2026-03-02","text":"Tea"}';
    const hash = createHash("sha256").update(content).digest("hex").slice(0, 24);
    const keys = await keysOf("text,date\nTea,2026-03-02\nBun,2026-03-02\nTea,2026-03-02", options);
    expect(keys).toEqual([`${hash}-1`, expect.stringMatching(/^\w{24}-1$/), `${hash}-2`]);
    for (const file of ['date;note;text\r\n"2026-03-02";; Tea', content])
      expect(await keysOf(file, options)).toEqual([`${hash}-1`]);
  });

  it("from several columns stay apart", async () => {
    const file = "Orders\na,b,date\nx/y,z,2026-03-02\nx,y/z,2026-03-02\nx\\,,2026-03-02\nTotal,,";
    expect(await keysOf(file, { keyFields: ["A", "b"] })).toEqual(["x\\/y/z", "x/y\\/z", "x\\\\/"]);
  });
});

describe("a time of day in its own column", () => {
  const joined = { timeOfDayField: "Time", timeZone: "Europe/Berlin" };

  it("is joined to any plain date", async () => {
    const rows = [
      "03/04/2026,5:30 PM",
      "13/04/2026,",
      "20260302,09:00Z",
      "2026-03-02 00:00:00,9:15",
    ];
    const file = `id,date,time\n${lines(4, (id) => `${id},${rows[id]}`)}`;
    expect(await timesOf(file, joined)).toEqual([
      "2026-04-03T15:30:00.000Z",
      "2026-04-13",
      "2026-03-02T09:00:00.000Z",
      "2026-03-02T08:15:00.000Z",
    ]);
    expect(await warningsOf(file, joined)).toEqual([]);
  });

  it("is warned of only beside plain dates", async () => {
    expect(await warningsOf("id,date,at\n1,2026-03-02,09:00")).toMatchObject([
      { code: "TIME_OF_DAY_IGNORED", field: "options.timeOfDayField", choices: ["at"] },
    ]);
    expect(await warningsOf("id,date,at\n1,2026-03-02T09:00Z,09:00")).toEqual([]);
  });

  it.each([
    ["time", "2026-03-02,noon", "options.timeOfDayField"],
    ["time", "2026-03-02 08:00,09:00", "options.timeOfDayField"],
    ["Time (UTC)", "2026-03-02,09:00", "options.timeZone"],
  ])("is held under %s as %s", async (name, row, field) => {
    const options = { ...joined, timeOfDayField: name };
    expect(await read(`id,date,${name}\n1,${row}`, options)).toMatchObject({ held: true, field });
  });
});

describe("skipIncomplete", () => {
  const skip = { skipIncomplete: true };
  const TOP = "id,date,amount\n1,2026-03-02,5\n";
  const FLAWED = [",2026-03-02,5", "2,,5", "3,soon,5", "4,0000-00-00,5", "5,2026-03-02"];

  it.each(FLAWED)("is named by the Held for %s", async (row) => {
    expect((await read(`${TOP}${row}\n`)).message).toMatch(/^Line 3.*options\.skipIncomplete\.$/);
  });

  it("counts what it leaves out, and lists the first lines", async () => {
    const file = `${TOP}${lines(12, (at) => FLAWED[at % 5])}Subtotal,,5\n9,2026-03-03,1\n`;
    expect(await keysOf(file, skip)).toEqual(["1", "9"]);
    expect((await warningsOf(file, skip)).map(({ message }) => message)).toEqual([
      expect.stringContaining("12, on lines 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and more."),
      "Line 15 is a total, and was left out.",
    ]);
  });

  it.each([
    ["2,2026-03-02 09:00,5", "options.timeZone"],
    ["2,03/04/2026,5", "options.dateOrder"],
    ["2,2026-03-02,5,00", "text"],
  ])("still holds %s", async (row, field) => {
    expect(await read(TOP + row, skip)).toMatchObject({ held: true, field });
  });
});

describe("columns", () => {
  it.each([
    "2026-03-02;1,5\n2026-03-03;2,5",
    "sep=;\n2026-03-02;1,5\n2026-03-03;2,5",
    "2026-03-02;1,5;\n2026-03-03;2,5;",
  ])("names those of %j, which is held without it", async (file) => {
    const options = { contentKeys: true };
    expect((await read(file, options)).message).toMatch(/no header.*options\.columns/);
    const records = await read(file, { ...options, columns: ["day", "amount"] });
    expect(records.map(({ data }) => data.amount)).toEqual(["1,5", "2,5"]);
  });

  it("that repeat are numbered, around the file's own names", async () => {
    const [{ data }] = await read("id,date,a,a,a 2,a\n1,2026-03-02,w,x,y,z");
    expect(data).toMatchObject({ a: "w", "a 3": "x", "a 2": "y", "a 4": "z" });
  });
});

it("reads dates that end in a dot, and asks which is meant where there are others", async () => {
  const dates = ["2026.03.19.", "2026. 3. 19.", "19.03.2026.", "2026. 03. 19. 14:30Z"];
  expect(await timesOf(`id,nap\n${lines(4, (id) => `${id},${dates[id]}`)}`)).toEqual([
    ...Array(3).fill("2026-03-19"),
    "2026-03-19T14:30:00.000Z",
  ]);
  expect(await read("id,a,b\n1,2026.03.19.,2026-03-02")).toMatchObject({ choices: ["a", "b"] });
});

describe("bytes that are not UTF-8", () => {
  const file = Buffer.from("id,date,name\n1,2026-03-02,Dvo\xF8\xE1k", "latin1");
  const nameIn = async (bytes, encoding?) => (await read(bytes, { encoding }))[0].data.name;

  it("are held with the line in each likely encoding, and any choice then reads", async () => {
    const { field, message, choices } = await read(file);
    expect(field).toBe("options.encoding");
    expect(message).toMatch(
      /^Line 2 is not UTF-8.*Dvoøák" in windows-1252.*Dvořák" in windows-1250/,
    );
    for (const encoding of choices)
      expect(message).toContain(`${await nameIn(file, encoding)}" in`);
  });

  it("are held where they do not fit the encoding that was given", async () => {
    expect(await read(file, { encoding: "utf-8" })).toMatchObject({
      field: "options.encoding",
      message: expect.stringContaining("Line 2"),
    });
  });

  it("follow a byte-order mark before the option", async () => {
    const text = "\uFEFFid,date,name\n1,2026-03-02,Dvořák\uFFFD";
    for (const bytes of [Buffer.from(text), Buffer.from(text, "utf16le")])
      expect(await nameIn(bytes, "windows-1252")).toBe("Dvořák\uFFFD");
  });

  it("may be UTF-16 with no mark", async () => {
    const bytes = Buffer.from(file.toString("latin1"), "utf16le");
    expect(await read(bytes)).toMatchObject({ choices: ["utf-16le", "utf-16be"] });
    expect(await nameIn(bytes, "utf-16le")).toBe("Dvoøák");
  });
});

const CSV = "id,date\n1,2026-03-02";
it.each([
  [CSV, { contentKeys: true, rowKeys: true }, "options.rowKeys"],
  [CSV, { keyField: "id", keyFields: ["id"] }, "options.keyFields"],
  [CSV, { keyFields: [] }, "options.keyFields"],
  [CSV, { keyFields: ["id", "line"] }, "options.keyFields"],
  [CSV, { timeOfDayField: "hour" }, "options.timeOfDayField"],
  [CSV, { columns: Array(2001).fill("a") }, "options.columns"],
  [CSV, { encoding: "utf-8" }, "options.encoding"],
  [Buffer.from(CSV), { encoding: "klingon" }, "options.encoding"],
  [Buffer.from(CSV), { sheet: "March" }, "options.sheet"],
  ["[]", { columns: ["a"] }, "options.columns"],
  ["name,city\nAl,Rome", {}, "options.timeField"],
])("holds wrong options, case %#", async (file, options, field) => {
  expect(await read(file, options)).toMatchObject({ held: true, field });
});
