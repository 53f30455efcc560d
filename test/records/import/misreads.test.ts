import { describe, expect, it } from "vitest";
import { read, timesOf } from "./reading.js";

const BERLIN = { timeZone: "Europe/Berlin" };
const NEW_YORK = { timeZone: "America/New_York" };

function held(option, excerpt) {
  return { field: `options.${option}`, message: expect.stringContaining(excerpt) };
}

describe("the order of day and month", () => {
  it("is not settled by a date with another separator", async () => {
    expect(await read("id,date\n1,3/14/2026\n2,04.03.2026")).toMatchObject(
      held("dateOrder", 'Line 3: "04.03.2026"'),
    );
    expect(await read("id,date\n1,04-03-2026\n2,3/14/2026")).toMatchObject(
      held("dateOrder", 'Line 2: "04-03-2026"'),
    );
  });

  it("is settled for each separator by its own rows", async () => {
    const file = "id,date\n1,04/03/2026\n2,04.03.2026\n3,3/14/2026\n4,15.03.2026";
    expect(await timesOf(file)).toEqual(["2026-04-03", "2026-03-04", "2026-03-14", "2026-03-15"]);
  });
});

describe("a range of times", () => {
  it.each([
    " 09:00-10:00",
    " 22:00-06:00",
    " 9:00-10",
    " 9am-11",
    " 0900-1000",
    " 09:00-10:00 CET",
    "T09:00-17:00",
  ])("%s is no offset", async (clock) => {
    const value = `2026-03-14${clock}`;
    expect(await read(`id,Slot\n1,${value}`, BERLIN)).toMatchObject(
      held("timeZone", `Line 2: "${value}"`),
    );
  });

  it.each([
    ["T09:00-10:00", BERLIN],
    [" 09:00:00-10:00", BERLIN],
    [" 09:00:00-10", {}],
    [" 09:00 -10:00", {}],
    [" 09:00-1000", {}],
    [" 20:00+01:00", {}],
    [" 15:00-04:00", NEW_YORK],
  ])("%s with %j is an offset", async (clock, options) => {
    expect(await timesOf(`id,Slot\n1,2026-03-14${clock}`, options)).toEqual([
      "2026-03-14T19:00:00.000Z",
    ]);
  });
});

describe("a zone in the header", () => {
  const file = (header) => `id,${header}\n1,2026-03-14 23:30`;

  it.each([
    "Created (UTC)",
    "created_utc",
    "createdAtGmt",
    "Time (UTC+1)",
    "Time (Europe/Berlin)",
    "Time PST",
  ])("%s contradicts New York", async (header) => {
    expect(await read(file(header), NEW_YORK)).toMatchObject(
      held("timeZone", 'Line 2: "2026-03-14 23:30"'),
    );
  });

  it.each(["Time (EST)", "Time (GMT-04:00)", "Time (America/Toronto)", "Date/Time", "outcome"])(
    "%s does not",
    async (header) => {
      expect(await timesOf(file(header), NEW_YORK)).toEqual(["2026-03-15T03:30:00.000Z"]);
    },
  );

  it("agrees with its own zone", async () => {
    expect(await timesOf(file("Created (UTC)"), { timeZone: "UTC" })).toEqual([
      "2026-03-14T23:30:00.000Z",
    ]);
  });
});

describe("a wrapped record with a list of its own", () => {
  const order = (items) => `{"order":{"id":5,"created":"2026-03-14","items":[${items}]}}`;
  const item = '{"id":1,"ship":"2026-03-20"}';

  it("is held until the path is given", async () => {
    expect(await read(order(item))).toMatchObject(held("recordsPath", "Line 1: "));
    expect(await timesOf(order(item), { recordsPath: "order.items" })).toEqual(["2026-03-20"]);
  });

  it("is not dropped when the list is empty", async () => {
    expect(await read(order(""))).toMatchObject(held("keyField", "id or key"));
  });

  it("is not seen in an id beside the list", async () => {
    expect(await timesOf(`{"request":{"id":5},"items":[${item}]}`)).toEqual(["2026-03-20"]);
  });
});

describe("the time column", () => {
  const file = (last) =>
    `id,Paid,Exported\n1,pending,2026-02-01\n2,pending,2026-02-01\n3,${last},2026-02-01`;

  it("is in doubt when another has even one date", async () => {
    expect(await read(file("2026-01-01"))).toMatchObject({
      ...held("timeField", '"Paid" (line 4: "2026-01-01")'),
      choices: ["Paid", "Exported"],
    });
    expect(await timesOf(file("1.2.10"))).toEqual(Array(3).fill("2026-02-01"));
  });

  it.each([
    "customer",
    "CustomerID",
    "userid",
    "Amount",
    "day_phone",
    "created_by",
    "Order #",
    "Kundennummer",
  ])("is not the ten digits under %s, unless it is named", async (header) => {
    const numbers = `id,${header},name\n1,1125551234,a`;
    expect(await read(numbers)).toMatchObject(held("timeField", 'Line 2: "1125551234"'));
    expect(await timesOf(numbers, { timeField: header })).toEqual(["2005-09-01T05:07:14.000Z"]);
  });

  it.each(["t", "value", "ts", "order_time", "customer_since", "order_placed"])(
    "is the epoch under %s",
    async (header) => {
      expect(await timesOf(`id,${header},name\n1,1125551234,a`)).toEqual([
        "2005-09-01T05:07:14.000Z",
      ]);
    },
  );
});

describe("the end of a file", () => {
  const start = "id,created\n1,2026-01-20T10:00:00+05:30\n2,";

  it.each(["2026-01-2", "2026-01-21T10:00:00+0"])("is held where it was cut at %s", async (end) => {
    expect(await read(start + end)).toMatchObject({
      reason: "AMBIGUOUS",
      message: expect.stringContaining(`Line 3: the file ends in "${end}"`),
    });
  });

  it.each([
    ["2026-01-2\n", "2026-01-02"],
    ["2026-01-2\r", "2026-01-02"],
    ['"2026-01-2"', "2026-01-02"],
    ["2026-01-21", "2026-01-21"],
    ["2026-01-21T10:00:00+05:30", "2026-01-21T04:30:00.000Z"],
  ])("is whole at %j", async (end, time) => {
    expect((await timesOf(start + end))[1]).toBe(time);
  });

  it("is blamed for junk after a large JSON wrapper", async () => {
    const orders = Array.from({ length: 3000 }, (_, id) => ({ id, created: "2026-01-01" }));
    expect(await read(`${JSON.stringify({ orders })}\n{"id":"x`)).toMatchObject({
      message: expect.stringContaining("Line 2"),
    });
  });
});

it("keeps an unnamed last column that few rows fill, if every row has it", async () => {
  const records = await read("id,created,\n1,2026-01-01,a\n2,2026-01-02,\n3,2026-01-03,\n");
  expect(records).toMatchObject([{ data: { "column 3": "a" } }, { key: "2" }, { key: "3" }]);
});
