import assert from "node:assert/strict";
import { peakMegabytes } from "../lib/memory.js";
import type { Store } from "../lib/store.js";
import { iso, range, sleep, until } from "../lib/timing.js";
import { accepted, countEvents, hasUnfinished, openDuly } from "../subjects/duly-library.js";

/** Saving takes well under this for each schedule. */
const SAVING_MS = 0.25;

/** Makes `count` webhooks due in the same second, and returns once all are stored as delivered. */
export default async function run(options: { store: Store; url: string; count: number }) {
  const { store, url, count } = options;
  const duly = await openDuly(store, { allowHosts: ["127.0.0.1"] });
  const due = Math.ceil((Date.now() + 1000 + count * SAVING_MS) / 1000) * 1000;
  for (let from = 0; from < count; from += 1000) {
    const inputs = range(1000, from).map((index) => ({
      name: `customer-${index}`,
      cadence: { once: iso(due) },
      catchUp: "FUTURE_ONLY" as const,
      action: { webhook: { url } },
      payload: { customer: index },
    }));
    await accepted(duly.client.saveSchedules({ inputs }));
  }
  assert.ok(Date.now() < due, "saving ran into the trigger");
  await sleep(due + 1000 - Date.now());
  const isDone = async () =>
    !(await hasUnfinished(duly)) && (await countEvents(duly, { status: ["SUCCEEDED"] })) === count;
  await until("every webhook", isDone, 250);
  await duly.close();
  return { due, megabytes: peakMegabytes() };
}
