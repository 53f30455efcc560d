import assert from "node:assert/strict";
import { withStore } from "../lib/store.js";
import { iso, millisecondsOf, range, repeat, slices } from "../lib/timing.js";
import { accepted, graphql, openDuly, type ScheduleInput } from "../subjects/duly-library.js";

const NOW = Date.parse("2027-01-14T00:00:00Z");
const timeZone = "Europe/Berlin";

/** All are due at 09:00 on the 15th. As with customers, they began in 120 different months. */
function cadenceOf(kind: string, index: number): ScheduleInput["cadence"] {
  const month = new Date(Date.UTC(2017, index % 120, 15));
  const isSummer = month.getUTCMonth() >= 3 && month.getUTCMonth() <= 9;
  const start = `${iso(+month).slice(0, 10)}T09:00:00+0${isSummer ? 2 : 1}:00`;
  if (kind === "cron") return { cron: "0 9 15 * *", timeZone, start };
  if (kind === "repeat") return { repeat: { every: 1, unit: "MONTH" }, timeZone, start };
  return { rrule: "FREQ=MONTHLY;BYMONTHDAY=15", timeZone, start };
}

interface Options {
  url: string | null;
  kind: string;
  count: number;
  times: number;
}

export default async function run({ url, kind, count, times }: Options) {
  const sample = (size: number) =>
    withStore(url, async (store) => {
      const duly = await openDuly(store, { clock: iso(NOW) });
      const { client } = duly;
      const all = range(size).map((index): ScheduleInput => ({
        name: `customer-${index}`,
        cadence: cadenceOf(kind, index),
        catchUp: "REPLAY",
      }));
      const saveMs = await millisecondsOf(async () => {
        for (const inputs of slices(all, 1000)) await accepted(client.saveSchedules({ inputs }));
      });
      const burstMs = await millisecondsOf(() =>
        accepted(client.advanceClock({ to: "2027-01-15T08:00:00Z" })),
      );
      const { events } = await graphql(
        duly,
        "{ events(where: { status: [SUCCEEDED] }) { totalCount } }",
      );
      assert.equal(events.totalCount, size);
      await duly.close();
      return { saveMs, burstMs };
    });
  await sample(count / 5);
  return repeat(times, () => sample(count));
}
