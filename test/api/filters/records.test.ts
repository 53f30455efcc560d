import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  keysOf,
  live,
  LONG_IMPORT,
  march,
  numbered,
  openStore,
  save,
  saveFilter,
  stored,
} from "./support.js";

const time = march(5);
const lastKey = numbered(LONG_IMPORT).at(-1).key;

test("saving adds or replaces by key, and counts each kind", async () => {
  const duly = await startDuly();
  await save(duly, [
    { key: "same", time, data: { a: 1, b: { c: 2, d: 3 } } },
    { key: "swapped", time, data: { list: [1, 2] } },
    { key: "midnight", time: "2026-03-05T00:00:00Z" },
  ]);
  const changes = await save(duly, [
    { key: "same", time: "2026-03-05T13:00:00+01:00", data: { b: { d: 3, c: 2 }, a: 1 } },
    { key: "swapped", time, data: { list: [2, 1] } },
    { key: "midnight", time: "2026-03-05" },
    { key: "new", time, data: null },
  ]);
  expect(changes).toMatchObject({ added: 1, changed: 2, unchanged: 1, deleted: 0 });
  expect(await stored(duly)).toEqual([
    { key: "midnight", time: "2026-03-05", data: {} },
    { key: "new", time, data: {} },
    { key: "same", time, data: { a: 1, b: { c: 2, d: 3 } } },
    { key: "swapped", time, data: { list: [2, 1] } },
  ]);
});

test("deleting passes over unknown keys, and a key can come back", async () => {
  const duly = await startDuly();
  const records = numbered(5000);
  const keys = [...keysOf(records.slice(1)), records[1].key, "unknown", "\0"];
  expect(await duly.client.deleteRecords({ collection: "orders", keys })).toMatchObject({
    reason: "NOT_FOUND",
    field: "collection",
  });
  await save(duly, records);
  expect(await duly.client.deleteRecords({ collection: "orders", keys })).toMatchObject({
    deleted: 4999,
  });
  expect(await save(duly, records.slice(0, 2))).toMatchObject({ added: 1, unchanged: 1 });
  expect(await stored(duly)).toEqual(records.slice(0, 2));
});

test("odd text is kept as it is", async () => {
  const duly = await startDuly();
  const odd = [
    `it's "so"`,
    "🧾",
    "ｚ",
    "100%",
    "a\\b",
    "__proto__",
    "{a,b}",
    "NULL",
    "007",
    "7",
    " x ",
  ];
  const data = JSON.parse('{"__proto__":{"held":true},"nul":"a\\u0000b","half":"\\ud83e"}');
  await save(
    duly,
    odd.map((key) => ({ key, time, data })),
    "🧾 'x' %",
  );
  await saveFilter(duly, {
    collection: "🧾 'x' %",
    where: [
      { field: "__proto__.held", op: "EQ", value: true },
      { field: "nul", op: "CONTAINS", value: "\0B" },
    ],
  });
  const records = await live(duly, time, 1);
  expect(keysOf(records)).toEqual(
    odd.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b))),
  );
  expect(JSON.stringify(records[0].data)).toBe(JSON.stringify(data));
  expect(await duly.client.deleteRecords({ collection: "🧾 'x' %", keys: odd })).toMatchObject({
    deleted: odd.length,
  });

  const name = "a\0b";
  expect(await duly.client.collection({ name })).toBeNull();
  expect(await duly.client.filter({ name })).toBeNull();
  expect(await duly.client.snapshot({ id: name })).toBeNull();
  expect(await duly.client.deleteCollection({ name })).toMatchObject({ reason: "NOT_FOUND" });
  expect(await duly.client.deleteFilter({ name })).toMatchObject({ reason: "NOT_FOUND" });
  expect(await duly.client.saveRecords({ collection: name, records: [] })).toMatchObject({
    reason: "INVALID",
  });
});

test("one bad record holds the whole save, and creates no collection", async () => {
  const duly = await startDuly();
  const nested = (levels: number): object => (levels === 1 ? {} : { in: nested(levels - 1) });
  for (const [change, reason, field] of [
    [{ key: "" }, "MISSING", "key"],
    [{ key: "a\0" }, "INVALID", "key"],
    [{ key: "k".repeat(501) }, "OUT_OF_RANGE", "key"],
    [{ key: "good" }, "AMBIGUOUS", "key"],
    [{ time: "2026-03-05T09:00:00" }, "AMBIGUOUS", "time"],
    [{ time: "2026-02-30" }, "INVALID", "time"],
    [{ data: "x".repeat(256 * 1024) }, "OUT_OF_RANGE", "data"],
    [{ data: nested(33) }, "OUT_OF_RANGE", "data"],
  ] as const) {
    const records: any = [
      { key: "good", time },
      { key: "bad", time, ...change },
    ];
    expect(await duly.client.saveRecords({ collection: "orders", records })).toMatchObject({
      reason,
      field: `records.1.${field}`,
    });
  }
  const records = Array.from({ length: 100_001 }, () => ({ key: "k", time }));
  expect(await duly.client.saveRecords({ collection: "orders", records })).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "records",
  });
  expect((await duly.client.collections({})).nodes).toEqual([]);

  const longest = Array.from({ length: 500 }, (_, index) =>
    String.fromCodePoint(0x20000 + index * 79),
  ).join("");
  expect(await save(duly, [{ key: longest, time, data: nested(32) }])).toMatchObject({ added: 1 });
});

function csv(count: number, note: (index: number) => string) {
  const rows = numbered(count).map(
    (record, index) => `${record.key},${record.time},${note(index)}\n`,
  );
  return `id,time,note\n${rows.join("")}`;
}

test("an unchanged import stores no version, even with its columns in another order", async () => {
  const duly = await startDuly();
  const store = await openStore(duly.db);
  const text = csv(LONG_IMPORT, () => "first");
  ok(await duly.client.importRecords({ collection: "orders", text }));
  const before = await store.versions();
  const reordered = text.replace(/^(.*),(.*)$/gm, "$2,$1");
  expect(await duly.client.importRecords({ collection: "orders", text: reordered })).toMatchObject({
    added: 0,
    changed: 0,
    unchanged: LONG_IMPORT,
  });
  expect(await store.versions()).toEqual(before);
});

test.each([
  ["a date that does not exist", "k9,2026-02-30T00:00:00Z,x", "2026-02-30"],
  ["a key that was unchanged", `k000000,${time},first`, '"k000000"'],
  ["a key that was changed", `k000001,${time},first`, '"k000001"'],
  ["a key that was added", `k003500,${time},x`, '"k003500"'],
  ["a key from the line before", `${lastKey},${time},x`, `"${lastKey}"`],
  ["a key that is too long", `${"k".repeat(501)},${time},x`, "500"],
])("an import that ends in %s changes nothing", async (_, lastLine, named) => {
  const duly = await startDuly();
  const store = await openStore(duly.db);
  ok(await duly.client.importRecords({ collection: "orders", text: csv(3000, () => "first") }));
  const before = [await store.versions(), await store.collections()];

  const text = csv(LONG_IMPORT, (index) => (index % 2 === 0 ? "first" : "second")) + lastLine;
  for (const collection of ["orders", "new"]) {
    const held: any = await duly.client.importRecords({ collection, text });
    expect(held.message).toContain(`Line ${LONG_IMPORT + 2}`);
    expect(held.message).toContain(named);
  }
  expect(await duly.client.collection({ name: "new" })).toBeNull();
  await store.sweep();
  expect([await store.versions(), await store.collections()]).toEqual(before);
});

test.each(["key", "time"])(
  "a file that is scattered by %s imports like a sorted one",
  async (by) => {
    const duly = await startDuly();
    const sorted = numbered(5000, () => ({}));
    const rows = sorted.map((record, index) => ({
      ...record,
      [by]: sorted[(index * 2003) % 5000][by],
    }));
    const text = `id,time\n${rows.map((row) => `${row.key},${row.time}\n`).join("")}`;
    const repeated: any = await duly.client.importRecords({
      collection: "orders",
      text: `${text}k000007,${time}`,
    });
    expect(repeated.message).toContain('Line 5002 repeats the key "k000007"');
    expect(await duly.client.importRecords({ collection: "orders", text })).toMatchObject({
      added: 5000,
    });
    const pairs = (records: typeof rows) => records.map((record) => `${record.time} ${record.key}`);
    expect(pairs(await stored(duly))).toEqual(pairs(rows).sort());
  },
);

test("a short write that replaces or deletes many large records is whole", async () => {
  const duly = await startDuly();
  const large = numbered(70, () => ({ text: "x".repeat(130_000) }));
  const keys = large.map(({ key }) => key);
  await save(duly, large);
  expect(await save(duly, numbered(70))).toMatchObject({ changed: 70 });
  expect(await stored(duly)).toEqual(numbered(70));
  await save(duly, large);
  expect(await duly.client.deleteRecords({ collection: "orders", keys })).toMatchObject({
    deleted: 70,
  });
  expect(await duly.client.collection({ name: "orders" })).toMatchObject({ count: 0, fields: [] });
});
