import type { Store } from "../lib/store.js";
import { openDuly } from "../subjects/duly-library.js";

/** Opens what `fill` left, with its task, and stays open. */
export default async function run({ store }: { store: Store }) {
  await openDuly(store, { tasks: { count() {} } });
}
