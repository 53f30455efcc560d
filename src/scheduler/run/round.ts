// One transaction of the dispatcher: store the attempts that ended, and claim what may start.
// It never waits for a lock, so a frozen server delays only the schedules that it has locked.
import type { Change } from "../change/change.js";
import { type Load, Slots } from "../decide/slots.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { findSchedules, lockRunnable, lockSchedules, type Runnable } from "../store/schedules.js";
import { type Claimed, claimEvents } from "./claim.js";
import { type Result, storeResults } from "./finish.js";

const SCHEDULES_PER_BATCH = 1000;

export interface Round extends Claimed {
  /** Results whose schedule another server has locked. */
  deferred: Result[];
}

export async function finishAndClaim(
  change: Change,
  results: readonly Result[],
  load: Load,
): Promise<Round> {
  const { tx, environment } = change;
  const { locked, deferred } = await lockFinishing(change, results);
  await storeResults(change, locked, results);
  const slots = new Slots(load);
  const limit = Math.min(slots.available, SCHEDULES_PER_BATCH);
  const waiting =
    limit === 0
      ? []
      : await lockRunnable(tx, runnableOn(environment, slots), environment.clock.now(), limit);
  const schedules = [...locked.values(), ...waiting.filter(({ id }) => !locked.has(id))];
  const claimed = await claimEvents(change, schedules.filter(environment.reader.understands), load);
  return { ...claimed, deferred };
}

export function runnableOn({ actions, reader }: Environment, slots: Slots): Runnable {
  return { tasks: actions.provides, except: [...slots.refused(), ...reader.leftAlone] };
}

async function lockFinishing(
  { tx, environment }: Change,
  results: readonly Result[],
): Promise<{ locked: Map<number, Schedule>; deferred: Result[] }> {
  const ids = [...new Set(results.map(({ event }) => event.schedule_id))];
  const schedules = ids.length === 0 ? [] : await lockSchedules(tx, { ids }, "skip");
  const found = new Set(schedules.map(({ id }) => id));
  const skipped = ids.filter((id) => !found.has(id));
  // Those that no longer exist were deleted, and their results go with them.
  const existing = skipped.length === 0 ? [] : await findSchedules(tx, { ids: skipped });
  const lockedElsewhere = new Set(existing.map(({ id }) => id));
  return {
    // A server that understands the others takes their attempts over.
    locked: new Map(
      schedules.filter(environment.reader.understands).map((each) => [each.id, each]),
    ),
    deferred: results.filter(({ event }) => lockedElsewhere.has(event.schedule_id)),
  };
}
