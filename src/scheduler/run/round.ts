// One transaction of the dispatcher: store the attempts that ended, and claim what may start.
// It never waits for a lock, so a frozen server delays only the schedules and groups that it has.
import { stopwatch } from "../../time/clock.js";
import type { Change } from "../change/change.js";
import { type Ahead, NONE_AHEAD } from "../decide/pace.js";
import { type Load, Slots } from "../decide/slots.js";
import type { Environment } from "../environment.js";
import type { Schedule } from "../model.js";
import { lockRunnable, type Room, type Runnable } from "../store/runnable.js";
import { findSchedules, lockSchedules } from "../store/schedules.js";
import { handBack } from "./ahead.js";
import { type Claim, type Claimed, claimEvents } from "./claim.js";
import { type Result, storeResults } from "./finish.js";
import { LockedGroups } from "./groups.js";

const SCHEDULES_PER_BATCH = 1000;
const NO_DEMAND = { load: { concurrency: 0, attempts: [] }, ahead: NONE_AHEAD };
const NONE_OPEN = { groups: [], schedules: [] };

export interface Demand {
  load: Load;
  ahead: Ahead;
  /** Also serve the schedules that have no result in this round. */
  looksAround: boolean;
  /** The groups that could start an event, a moment ago. */
  groups: readonly string[];
  /** Target prefixes: see `Rotation`. */
  passedOver: readonly string[];
}

export interface Round extends Claimed {
  /** Results whose schedule or group another server has locked. */
  deferred: Result[];
  /** Likewise, the claims that it could not hand back. */
  unwanted: Claim[];
  hasGroups: boolean;
  /** It found work besides that of its results' schedules. */
  hasOthers: boolean;
  /** By the stopwatch, a moment at which it still held its locks. */
  lockedAt: number;
}

/** With no `demand`, it starts no attempt. */
export async function finishAndClaim(
  change: Change,
  results: readonly Result[],
  unwanted: readonly Claim[],
  demand: Demand | null,
): Promise<Round> {
  const { locked, lockedElsewhere } = await lockFinishing(change, [...results, ...unwanted]);
  const finishing = locked.size;
  if (demand?.looksAround)
    for (const each of await lockWaiting(change, demand)) locked.set(each.id, each);
  const groupNames = new Set([
    ...(demand?.groups ?? []),
    ...[...locked.values()].flatMap(({ definition }) => definition.group ?? []),
  ]);
  const groups = await LockedGroups.lock(change, groupNames);

  const groupToDelay = ({ event, ending }: Result): string | null =>
    (ending.retryAfterMs ? locked.get(event.schedule_id)?.definition.group : null) ?? null;
  const mustWait = (result: Result): boolean => {
    const group = groupToDelay(result);
    return lockedElsewhere.has(result.event.schedule_id) || (group !== null && !groups.has(group));
  };
  const aborted = await handBack(
    change,
    unwanted.filter(({ schedule }) => locked.has(schedule.id)),
  );
  const storable = [...results.filter((result) => !mustWait(result)), ...aborted];
  for (const result of await storeResults(change, locked, storable)) {
    const group = groupToDelay(result);
    if (group !== null) groups.delay(group, result.endedAt + (result.ending.retryAfterMs ?? 0));
  }

  const open = demand ? await groups.open(locked, runnableOn(change.environment)) : NONE_OPEN;
  const schedules = [...locked.values(), ...open.schedules];
  const { load, ahead } = demand ?? NO_DEMAND;
  const claimed = await claimEvents(change, schedules, open.groups, load, ahead);
  await groups.write(claimed.groupStarts, claimed.at);
  return {
    ...claimed,
    deferred: results.filter(mustWait),
    unwanted: unwanted.filter(({ schedule }) => lockedElsewhere.has(schedule.id)),
    hasGroups: groupNames.size > 0,
    hasOthers: locked.size > finishing,
    lockedAt: stopwatch(),
  };
}

/** Claims what was just recorded for these locked schedules, where each can have a slot at once. */
export async function claimRecorded(
  change: Change,
  schedules: readonly Schedule[],
  load: Load,
): Promise<Claim[]> {
  const { clock, reader } = change.environment;
  const ready = schedules
    .filter(reader.understands)
    .filter(
      ({ runAt, definition }) => definition.group === null && (runAt ?? Infinity) <= clock.now(),
    );
  if (ready.length === 0 || ready.length > new Slots(load).free) return [];
  await change.flush();
  return (await claimEvents(change, ready, [], load, NONE_AHEAD)).claims;
}

export function runnableOn({ actions, reader }: Environment): Runnable {
  return { provides: actions.provides, except: reader.leftAlone };
}

export function roomIn(slots: Slots): Room {
  return { slots: slots.available, ...slots.refusals() };
}

async function lockFinishing(
  { tx, environment }: Change,
  leased: readonly Pick<Result, "event">[],
): Promise<{ locked: Map<number, Schedule>; lockedElsewhere: Set<number> }> {
  const ids = [...new Set(leased.map(({ event }) => event.schedule_id))];
  const schedules = ids.length === 0 ? [] : await lockSchedules(tx, { ids }, "skip");
  // A server that understands the others takes their attempts over.
  const locked = new Map(
    schedules.filter(environment.reader.understands).map((each) => [each.id, each]),
  );
  const found = new Set(schedules.map(({ id }) => id));
  const skipped = ids.filter((id) => !found.has(id));
  // Those that no longer exist were deleted, and their results go with them.
  const existing = skipped.length === 0 ? [] : await findSchedules(tx, { ids: skipped });
  return { locked, lockedElsewhere: new Set(existing.map(({ id }) => id)) };
}

async function lockWaiting(
  { tx, environment }: Change,
  { load, ahead, passedOver }: Demand,
): Promise<Schedule[]> {
  const [runnable, room] = [runnableOn(environment), roomIn(new Slots(load))];
  room.slots += ahead.most;
  room.targetPrefixes.push(...passedOver);
  const now = environment.clock.now();
  const schedules = await lockRunnable(tx, runnable, room, now, SCHEDULES_PER_BATCH);
  return schedules.filter(environment.reader.understands);
}
