import fc from "fast-check";
import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import {
  ALL_OF_2026,
  LAST_7_DAYS,
  diff,
  frozen,
  inRun,
  keysOf,
  live,
  march,
  openStore,
  save,
  saveFilter,
  snap,
} from "./support.js";

const byBytes = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Zones without clock changes, so that the model needs only an offset in hours. */
const OFFSETS = { UTC: 0, "Asia/Tokyo": 9, "Pacific/Honolulu": -10 };
const HOUR = 3_600_000;

const key = fc.constantFrom("a", "b", "c", "d", "E", "é", "ｚ", "🧾");
const day = fc.integer({ min: 3, max: 8 });
const time = fc
  .tuple(day, fc.constantFrom(null, "00", "10", "15"))
  .map(([each, hour]) => march(each).slice(0, 10) + (hour === null ? "" : `T${hour}:00:00.000Z`));
const record = fc.record({ key, time, data: fc.record({ n: fc.nat(2) }) });
const step = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ save: fc.uniqueArray(record, { selector: (each) => each.key }) }),
  },
  { weight: 3, arbitrary: fc.record({ snapshot: day }) },
  fc.record({ remove: fc.array(key, { maxLength: 3 }) }),
  fc.record({
    filter: fc.record({
      last: fc.integer({ min: 1, max: 5 }),
      least: fc.nat(1),
      timeZone: fc.constantFrom(...Object.keys(OFFSETS)),
    }),
  }),
  fc.record({ forget: fc.nat() }),
  fc.record({ sweep: fc.constant(true) }),
);

function select(records: Iterable<any>, { last, least, timeZone }: any, anchorDay: number) {
  const offset = OFFSETS[timeZone] * HOUR;
  const instantOf = (each: any) => Date.parse(each.time) - (each.time.length === 10 ? offset : 0);
  const to = Date.UTC(2026, 2, anchorDay + 1) - offset;
  return [...records]
    .filter(
      (each) =>
        instantOf(each) >= to - last * 24 * HOUR && instantOf(each) < to && each.data.n >= least,
    )
    .sort((a, b) => instantOf(a) - instantOf(b) || byBytes(a.key, b.key));
}

function compare(now: any[], then: any[]) {
  const twin = (each: any, among: any[]) => among.find((other) => other.key === each.key);
  return {
    entered: now.filter((each) => !twin(each, then)),
    left: then.filter((each) => !twin(each, now)),
    changed: now
      .map((after) => ({ before: twin(after, then), after }))
      .filter(({ before, after }) => before && JSON.stringify(before) !== JSON.stringify(after)),
  };
}

test("a snapshot equals a naive copy, whatever is written or swept later", async () => {
  const duly = await startDuly();
  const store = await openStore(duly.db);
  let runs = 0;
  let copiedRecords = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 10, maxLength: 25, size: "max" }),
      async (steps: any[]) => {
        const collection = `run ${runs++}`;
        const records = new Map();
        const copies: { id: string; records: any[] }[] = [];
        let filter = { last: 3, least: 0, timeZone: "UTC" };
        const define = ({ last, least, timeZone } = filter) =>
          saveFilter(duly, {
            collection,
            window: { ...LAST_7_DAYS, last, timeZone },
            where: least ? [{ field: "n", op: "GTE", value: least }] : [],
          });
        await save(duly, [], collection);
        await define();

        for (const each of steps) {
          if (each.save) {
            await save(duly, each.save, collection);
            for (const saved of each.save) records.set(saved.key, saved);
          } else if (each.remove) {
            ok(await duly.client.deleteRecords({ collection, keys: each.remove }));
            for (const removed of each.remove) records.delete(removed);
          } else if (each.filter) {
            await define((filter = each.filter));
          } else if (each.snapshot) {
            const { id } = await snap(duly, march(each.snapshot));
            copies.push({ id, records: select(records.values(), filter, each.snapshot) });
          } else if (each.sweep) {
            await store.sweep();
          } else if (copies.length > 0) {
            const [{ id }] = copies.splice(each.forget % copies.length, 1);
            ok(await duly.client.deleteSnapshot({ id }));
          }
        }

        await store.sweep();
        const current = select(records.values(), filter, 7);
        expect(await live(duly, march(7), 2)).toEqual(current);
        for (const copy of copies) {
          expect(await frozen(duly, copy.id, 2)).toEqual(copy.records);
          if (copy === copies[0])
            expect(await diff(duly, inRun(march(7)), copy.id, 2)).toEqual(
              compare(current, copy.records),
            );
          copiedRecords += copy.records.length;
        }
      },
    ),
    { seed: 4, numRuns: 20 },
  );
  expect(copiedRecords).toBeGreaterThan(50);
}, 180_000);

/** Each value beside the number that it reads as, so that the oracle parses nothing. */
const VALUES: [unknown, number | null][] = [
  [0, 0],
  [7, 7],
  [-2.5, -2.5],
  [10, 10],
  ["7", 7],
  ["007", 7],
  [" 10 ", 10],
  ["1e1", 10],
  ["-2.50", -2.5],
  ["", null],
  ["7 kg", null],
  ["0x7", null],
  ["Infinity", null],
  ["1,000", 1000],
  ["Äpfel", null],
  ["äP", null],
  ["a%_\\", null],
  ["'\"", null],
  ["ｚ", null],
  ["🧾", null],
  ["a\0", null],
  [null, null],
  [{ deep: 7 }, null],
];

function oracle(found: [unknown, number | null] | undefined, op: string, value: any): boolean {
  if (op === "EXISTS") return (found !== undefined) === value;
  if (!found) return false;
  if (op === "IN") return value.some((each: unknown) => oracle(found, "EQ", each));
  if (op === "NE") return !oracle(found, "EQ", value);
  const [held, number] = found;
  if (typeof held !== "string" && typeof held !== "number") return false;
  if (op === "CONTAINS") return `${held}`.toLowerCase().includes(value.toLowerCase());
  if (typeof value === "number" && number === null) return false;
  // An amount has an order only among those in its unit, and no other value here has one.
  if (value === "7 kg" && op !== "EQ" && held !== value) return false;
  if (op === "EQ" && typeof value === "string") return `${held}`.trim() === value.trim();
  const order = typeof value === "number" ? Math.sign(number! - value) : byBytes(`${held}`, value);
  return { EQ: [0], LT: [-1], LTE: [-1, 0], GT: [1], GTE: [0, 1] }[op]!.some(
    (each) => each === order,
  );
}

test("conditions match an independent oracle", async () => {
  const duly = await startDuly();
  const choices = [...VALUES, undefined];
  const rows = choices.flatMap((top, row) =>
    [1, 5].map((stride) => ({
      key: `${100 + row}-${stride}`,
      top,
      "in.side": choices[(row * stride + 3) % choices.length],
    })),
  );
  await save(
    duly,
    rows.map((row) => ({
      key: row.key,
      time: march(1),
      data: { top: row.top?.[0], in: { side: row["in.side"]?.[0] } },
    })),
  );

  const values = VALUES.map(([value]) => value);
  const text = fc.constantFrom(...values.filter((value) => typeof value === "string"));
  const plain = fc.oneof(
    text,
    fc.constantFrom(...values.filter((value) => typeof value === "number")),
  );
  const field = fc.constantFrom("top", "in.side");
  const condition = fc.oneof(
    {
      weight: 6,
      arbitrary: fc.record({
        field,
        op: fc.constantFrom("EQ", "NE", "LT", "LTE", "GT", "GTE"),
        value: plain,
      }),
    },
    fc.record({ field, op: fc.constant("IN"), value: fc.array(plain, { maxLength: 4 }) }),
    fc.record({ field, op: fc.constant("CONTAINS"), value: text }),
    fc.record({ field, op: fc.constant("EXISTS"), value: fc.boolean() }),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(condition, { minLength: 1, maxLength: 2 }), async (where) => {
      await saveFilter(duly, { window: ALL_OF_2026, where });
      const expected = rows.filter((row) =>
        where.every((each) => oracle(row[each.field], each.op, each.value)),
      );
      expect(keysOf(await live(duly, "now"))).toEqual(keysOf(expected));
    }),
    { seed: 4, numRuns: 200 },
  );
});
