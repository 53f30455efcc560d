import assert from "node:assert/strict";
import { createClient } from "../../../src/client/index.js";
import { databases } from "../lib/contenders.js";
import { exactlyOnce } from "../lib/exactly-once.js";
import { startReceiver } from "../lib/receiver.js";
import { serve } from "../lib/serve.js";
import { type Store, withStore } from "../lib/store.js";
import { iso, range, slices } from "../lib/timing.js";
import type { Row, Workload } from "../lib/workload.js";
import { accepted } from "../subjects/duly-library.js";

const ACTION_MS = 200;

/** Webhooks answered a second, from when they are all due. */
async function measure(store: Store, servers: number, count: number) {
  const answered = exactlyOnce(count);
  const receiver = await startReceiver((request, response) => {
    request.resume();
    setTimeout(() => {
      response.end();
      answered.add(String(request.headers["webhook-id"]));
    }, ACTION_MS);
  });
  const started = [];
  try {
    for (const _ of range(servers)) started.push(await serve(store));
    const due = Math.ceil(Date.now() / 1000 + 3) * 1000;
    const inputs = range(count).map((index) => ({
      name: `customer-${index}`,
      cadence: { once: iso(due) },
      catchUp: "REPLAY" as const,
      action: { webhook: { url: receiver.url } },
    }));
    const client = createClient({ url: `${started[0].origin}/graphql` });
    for (const slice of slices(inputs, 1000))
      await accepted(client.saveSchedules({ inputs: slice }));
    assert.ok(Date.now() < due, "saving ran into the trigger");
    await answered.complete();
    answered.verify();
    return (1000 * count) / (Date.now() - due);
  } finally {
    await Promise.all(started.map(({ stop }) => stop()));
    receiver.close();
  }
}

export default {
  name: "servers",
  title: `2,400 webhooks that take ${ACTION_MS} ms each, on one server and on three`,
  async run(context) {
    const count = context.quick ? 96 : 2400;
    const rows: Row[] = [];
    for (const { name, url } of databases(context)) {
      const rate = async (servers: number) => ({
        measure: "Webhooks finished",
        subject: `${name}, ${servers === 1 ? "one server" : "three"}`,
        unit: "/s",
        better: "higher" as const,
        samples: [await withStore(url, (store) => measure(store, servers, count))],
      });
      const one = await rate(1);
      rows.push(one, { ...(await rate(3)), baseline: one.subject, target: "≥ 2.7×" });
    }
    return rows;
  },
} satisfies Workload;
