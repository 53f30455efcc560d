// The manual's billing recipe over 14 months. What is owed is worked out here, with no code of Duly's.
import assert from "node:assert/strict";
import { createDuly } from "duly";
import { chargeTask, reconcile, type Subscription } from "../../docs/examples/billing.js";
import { randomFrom } from "../faults/random.js";

const START = "2026-01-01T00:00:00Z";
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const LAST_DAY = 424; // 1 March 2027
const day = (days: number) => new Date(Date.parse(START) + days * DAY);

/** Each zone's hours ahead of UTC at 09:00 local time on a date. */
const ZONES = {
  "Asia/Tokyo": () => 9,
  "Europe/Berlin": (date: string) => (date >= "2026-03-29" && date < "2026-10-25" ? 2 : 1),
};
const nineOClock = (date: Date, zone: string) =>
  new Date(date.getTime() + (9 - ZONES[zone](date.toISOString().slice(0, 10))) * HOUR);

function customers(size: number) {
  const random = randomFrom("20260131", "customers");
  const below = (limit: number) => Math.floor(random.between(0, limit));
  return Array.from({ length: size }, (_, index) => {
    const timeZone = Object.keys(ZONES)[below(2)];
    const signUpDay = below(10) === 0 ? below(31) : below(420);
    const firstDay = signUpDay + (below(10) > 0 ? 0 : 14);
    const row: Subscription = {
      id: String(index),
      timeZone,
      signedUpAt: nineOClock(day(signUpDay), timeZone),
      firstBillAt: nineOClock(day(firstDay), timeZone),
      endsAt: null,
    };
    const leavesAt = below(3) > 0 ? null : day(signUpDay + 1.5 + below(200));
    return { row, firstDay, leavesAt, isDeclined: index % 100 === 7 };
  });
}

/** The periods that are owed by the last day, each with the time at which it is to be billed. */
function owed({ row, firstDay, leavesAt }: ReturnType<typeof customers>[number]) {
  const [first, bills] = [day(firstDay), []];
  for (let month = first.getUTCMonth(); ; month++) {
    const lastDate = new Date(Date.UTC(first.getUTCFullYear(), month + 1, 0)).getUTCDate();
    const date = Date.UTC(first.getUTCFullYear(), month, Math.min(first.getUTCDate(), lastDate));
    const period = nineOClock(new Date(date), row.timeZone);
    const wait = { 6: 2, 0: 1 }[new Date(date).getUTCDay()] ?? 0;
    const due = nineOClock(new Date(date + wait * DAY), row.timeZone);
    if (due > day(LAST_DAY) || (leavesAt && period > leavesAt)) return bills;
    bills.push({ period: period.toISOString(), due });
  }
}

const ok = (result: { __typename: string }) => assert.notEqual(result.__typename, "Held");

/** Throws unless each customer got exactly the bills that were owed. Returns how many those were. */
export async function billFourteenMonths(db: string, size: number): Promise<number> {
  const all = customers(size);
  const periods = all.map((): string[] => []);
  const dues = all.map((): string[] => []);
  const refusedOnce = new Set<string>();
  // This provider ignores the key, so a second charge would show.
  const task = chargeTask({
    findSubscription: async (id) => all[id].row,
    async pay({ subscription: { id }, period, key }) {
      if (Number(id) % 50 === 3 && !refusedOnce.has(key)) {
        refusedOnce.add(key);
        throw new Error("The provider is busy");
      }
      periods[id].push(period.toISOString());
      return all[id].isDeclined ? "declined" : "paid";
    },
  });
  let notOwed = 0;
  async function charge(event) {
    if ((await task(event)) === "not owed") notOwed++;
    else dues[event.payload.subscription].push(event.scheduled);
  }
  const duly = await createDuly({ db, clock: START, tasks: { charge }, concurrency: 256 });
  const advance = async (days: number, outage = false) =>
    ok(await duly.client.advanceClock({ to: day(days), outage }));
  // A rate would make the manual clock stop for each bill.
  ok(await duly.client.saveGroup({ input: { name: "payments", concurrency: 200 } }));

  let today = 0;
  let held: string[] = [];
  /** The table changes as the days pass, and Duly hears of it only at the end of them. */
  async function passTo(days: number, { outage = false, wholeTable = false } = {}) {
    const hasPassed = (time: Date | null) => time && time >= day(today) && time < day(days);
    const changed = all.filter(
      ({ row, leavesAt }) => hasPassed(row.signedUpAt) || hasPassed(leavesAt),
    );
    for (const { row, leavesAt } of changed) if (hasPassed(leavesAt)) row.endsAt = leavesAt;
    await advance(days, outage);
    today = days;
    const rows = (wholeTable ? all : changed).map(({ row }) => row);
    held = await reconcile(
      duly.client,
      rows.filter((row) => row.signedUpAt < day(days)),
    );
  }
  const pause = (prefix: string, until?: Date) =>
    duly.client.pauseSchedules({ prefix, note: "Provider", until });

  for (const days of [10, 31, 55]) await passTo(days);
  await passTo(62, { outage: true }); // Over the end of February.
  await passTo(85);
  ok(await pause("billing/", day(93))); // Over the clock change, and the end of March.
  await passTo(120);
  await passTo(190, { outage: true }); // Two bills are missed, or three.
  assert.deepEqual(held, []);
  ok(await pause("billing/1"));
  await passTo(240);
  assert.ok(held.length > 0);
  assert.deepEqual(
    held.filter((line) => !/^In "billing\/1.*undecided/.test(line)),
    [],
  );
  await passTo(260, { outage: true });
  ok(await duly.client.resumeSchedules({ prefix: "billing/", note: "Provider" }));
  for (const days of [300, 360, 410]) await passTo(days);
  await passTo(LAST_DAY, { wholeTable: true });
  await advance(LAST_DAY + 0.01); // For the last retries.
  assert.deepEqual(held, []);

  const bills = all.map(owed);
  for (const [id, { isDeclined }] of all.entries()) {
    const due = isDeclined ? [] : bills[id].map((bill) => bill.due.toISOString());
    assert.deepEqual([id, periods[id], dues[id]], [id, bills[id].map(({ period }) => period), due]);
  }
  assert.ok(notOwed > 0);
  assert.ok(refusedOnce.size > 0);
  const count = async (...status) =>
    (await duly.client.events({ where: { status }, first: 0 })).totalCount;
  assert.equal(await count("FAILED"), bills.filter((_, id) => all[id].isDeclined).flat().length);
  assert.equal(await count("PENDING", "RUNNING"), 0);
  const active = await duly.client.schedules({ state: "ACTIVE", first: 0 });
  const staying = all.filter(({ row }) => row.endsAt === null);
  assert.equal(active.totalCount, staying.length);
  await duly.close();
  return bills.flat().length;
}
