import { type Change, transact } from "../change/change.js";
import type { Schedule } from "../model.js";
import { type Result, storeResults } from "./finish.js";

/** Fewer would not repay a second commit. */
const FEWEST_BESIDE = 100;

/**
 * Stores results for these locked schedules, and claims. A success under ALLOW has no bearing on
 * what may start, so PostgreSQL writes many of them on a second connection during the claim. They
 * are stored when this returns, and so while `change` still holds their schedules.
 */
export async function storeAndClaim<Claimed>(
  change: Change,
  schedules: ReadonlyMap<number, Schedule>,
  results: readonly Result[],
  claim: () => Promise<Claimed>,
): Promise<Claimed> {
  const isIndependent = ({ event, ending }: Result): boolean =>
    ending.error === null && schedules.get(event.schedule_id)?.definition.overlap === "ALLOW";
  const independent = change.tx.dialect === "postgres" ? results.filter(isIndependent) : [];
  if (independent.length < FEWEST_BESIDE) {
    await storeResults(change, schedules, results);
    return claim();
  }

  await storeResults(
    change,
    schedules,
    results.filter((result) => !isIndependent(result)),
  );
  let writer: Change | undefined;
  const beside = transact(change.environment, async (second) => {
    if (writer === change) return;
    writer = second;
    await storeResults(second, schedules, independent);
  }).then(
    () => true,
    () => false,
  );
  const claimed = await claim();
  // A full pool or pooler may have no second connection to give until this one is free.
  writer ??= change;
  if (writer === change || !(await beside)) await storeResults(change, schedules, independent);
  return claimed;
}
