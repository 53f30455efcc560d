import type { Store } from "../lib/store.js";
import { idleShares, sleep } from "../lib/timing.js";
import { openDuly } from "../subjects/duly-library.js";

/** The process's share of one core, in percent, on the real clock with nothing due. */
export default async function run({ store, sampleMs }: { store: Store; sampleMs: number }) {
  const duly = await openDuly(store, { tasks: { count() {} } });
  await sleep(sampleMs);
  const shares = await idleShares(sampleMs);
  await duly.close();
  return shares;
}
