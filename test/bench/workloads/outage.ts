import assert from "node:assert/strict";
import { startReceiver } from "../../support/receiver.js";
import { besideLoad } from "../lib/beside.js";
import { clientOf, createSchedules } from "../lib/history.js";
import { iso, range, until } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";

const HOUR = 3_600_000;

export default {
  name: "outage",
  title: "A one-second schedule and a chat, while an outage becomes a problem for every other",
  long: true,
  async run(context) {
    const chat = await startReceiver();
    const messages: Row[] = [];
    const told = () =>
      chat.deliveries
        .map(({ body }) => /^([\d,]+) schedules missed work/.exec(body.text)?.[1] ?? "1")
        .reduce((sum, count) => sum + Number(count.replaceAll(",", "")), 0);
    const rows = await besideLoad(context, {
      subject: "Missed payouts",
      size: 100_000,
      tenTimes: false,
      args: ["--notify", `slack+${chat.url}`],
      prepare(db, size) {
        const cadence = { every: "30d", start: iso(Date.now() - HOUR) };
        const inputs = range(size).map((n) => ({
          name: `pay/${n}`,
          cadence,
          catchUp: "FUTURE_ONLY",
        }));
        return createSchedules(db, inputs, iso(Date.now() - 2 * HOUR));
      },
      // The server begins this work as it starts, a second or two before lateness is measured.
      async load(server, size) {
        await until("the chat to hear of every problem", () => told() >= size, 100);
        assert.equal(told(), size);
        assert.equal((await clientOf(server).problems({ first: 1 })).totalCount, size);
        messages.push({
          measure: "Messages to the chat",
          subject: messages.length === 0 ? "SQLite" : "PostgreSQL",
          unit: "messages",
          better: "lower",
          samples: [chat.deliveries.splice(0).length],
          target: "≤ 5 messages",
        });
      },
    }).finally(() => chat.close());
    return [...rows, ...messages];
  },
} satisfies Workload;
