// One transaction of the dispatcher: it stores the results of attempts that ended, finds the
// schedules whose turn it is, and claims their events for the free slots. It never waits for a
// lock, so a frozen server delays only the schedules and groups that it has locked.
import type { Change } from "../change/change.js";
import type { GroupRoom } from "../decide/admit.js";
import { groupIn, groupLine } from "../decide/lines.js";
import { type Load, Slots } from "../decide/slots.js";
import type { Schedule } from "../model.js";
import { lockOrFindTaken } from "../store/queue.js";
import { findSchedules, lockSchedules } from "../store/schedules.js";
import {
  clearWakeUps,
  type Eligible,
  findDueLooks,
  findFirstOthers,
  findLines,
  lockFirstInLine,
} from "../store/waiting.js";
import { claimEvents } from "./claim.js";
import { recheckEvents } from "./conditions.js";
import { type Result, storeResults } from "./finish.js";
import { RoundGroups } from "./groups.js";
import { GIVE_UP_MS } from "./lease-times.js";
import type { Claim } from "./start.js";

/** What this server has room for. */
export interface Demand {
  load: Load;
  /** The line that got the last slot. This round's turns begin after it. */
  lastLine: string;
}

export interface Round {
  claims: Claim[];
  /** Results whose event, schedule or group another transaction has locked. */
  deferred: Result[];
  lastLine: string;
  /** Another round, at once, may start more. */
  hasMore: boolean;
  /** It passed over work that another transaction has locked. */
  isContended: boolean;
  /** When an event may next start, if no result or new event comes first. */
  nextAt: number;
}

export async function runRound(
  change: Change,
  results: readonly Result[],
  { load, lastLine }: Demand,
): Promise<Round> {
  const { tx, environment } = change;
  const slots = new Slots(load);
  const eligible = { provides: environment.actions.provides, ...slots.refusals() };
  // Read one more line for each refusal, since a line may hold only schedules that get no slot.
  const refusals = eligible.scheduleIds.length + eligible.targetPrefixes.length;
  const mostLines = slots.available > 0 ? slots.available + refusals : 0;
  const locked = new LockedSchedules(change);
  const now = environment.clock.now();
  const [due, lines] = await Promise.all([
    findDueLooks(tx, now),
    findLines(tx, groupIn(lastLine) === null ? lastLine : "", mostLines, eligible),
    locked.add(results.map(({ event }) => event.schedule_id)),
  ]);

  const groups = await RoundGroups.read(change, [
    ...lines.flatMap((line) => groupIn(line) ?? []),
    ...locked.all.flatMap(({ definition }) => definition.group ?? []),
  ]);
  const deferred = await storeUnlocked(change, results, locked, groups);

  const allowances = await groups.lockOpen();
  const slotLines = lines.filter((line) => groupIn(line) === null);
  const ofSlots = await takeTurns(change, slotLines, slots, eligible);
  await locked.add([...due.looked, ...due.woken, ...due.rechecked, ...ofSlots.places.keys()]);
  const ofGroups = await takeGroupTurns(change, allowances, locked, eligible);
  const woken = [...new Set(due.woken)].filter((id) => locked.has(id));
  const wakeUps = await clearWakeUps(tx, woken, now);
  // A job is cancelled by its key without its schedule's lock, so the schedule learns of it here.
  for (const event of wakeUps.filter(({ state }) => state === "CANCELLED"))
    change.results.waived(locked.byId.get(event.schedule_id) as Schedule, event);
  const rechecked = due.rechecked.flatMap((id) => locked.byId.get(id) ?? []);
  await recheckEvents(change, rechecked);

  const claimed = await claimEvents(change, locked.all, {
    places: new Map([...ofSlots.places, ...ofGroups.places]),
    groups: ofGroups.rooms,
    slots,
    lastLine,
  });
  await groups.noteStarts(claimed.groupStarts, claimed.at);

  const hasLooked =
    wakeUps.length + rechecked.length > 0 || due.looked.some((id) => locked.has(id));
  const isDueLocked = due.looked.length + due.woken.length + due.rechecked.length > 0 && !hasLooked;
  const hasLines = lines.length > 0 || claimed.hasWorkLeft;
  const hasRoom = slots.available > 0 || groups.size > 0;
  return {
    claims: claimed.claims,
    deferred,
    lastLine: claimed.lastLine,
    hasMore:
      hasLooked ||
      change.wakesDispatcher ||
      claimed.nextAt <= claimed.at ||
      (claimed.hasMoved && hasLines && hasRoom),
    isContended:
      deferred.length > 0 ||
      isDueLocked ||
      groups.isContended ||
      ofSlots.isContended ||
      ofGroups.isContended,
    nextAt: Math.min(due.nextAt, claimed.nextAt, groups.nextOpening),
  };
}

/** The round of a server that is shutting down. Returns the results that it could not store yet. */
export async function storeOnly(change: Change, results: readonly Result[]): Promise<Result[]> {
  const locked = new LockedSchedules(change);
  await locked.add(results.map(({ event }) => event.schedule_id));
  const names = locked.all.flatMap(({ definition }) => definition.group ?? []);
  const groups = await RoundGroups.read(change, names);
  for (const schedule of locked.all) change.offerWork(schedule);
  return storeUnlocked(change, results, locked, groups);
}

/** The schedules that this round has locked. It passes over those that another transaction has. */
class LockedSchedules {
  readonly byId = new Map<number, Schedule>();

  constructor(private readonly change: Change) {}

  get all(): Schedule[] {
    return [...this.byId.values()];
  }

  has(id: number): boolean {
    return this.byId.has(id);
  }

  async add(wanted: readonly number[]): Promise<void> {
    const ids = [...new Set(wanted)].filter((id) => !this.has(id));
    if (ids.length === 0) return;
    for (const schedule of await lockSchedules(this.change.tx, { ids }, "skip"))
      this.byId.set(schedule.id, schedule);
  }
}

/** Stores the results whose locks this round has, and returns the others. */
async function storeUnlocked(
  change: Change,
  results: readonly Result[],
  locked: LockedSchedules,
  groups: RoundGroups,
): Promise<Result[]> {
  // A schedule that could not be locked may have been deleted, and its results go with it.
  const ids = results.map(({ event }) => event.schedule_id).filter((id) => !locked.has(id));
  const elsewhere = ids.length === 0 ? [] : await findSchedules(change.tx, { ids });
  // After a lost lease the event may be pending again, and locked by an application that cancels or
  // replaces it. Such a result is deferred, so that the round does not wait.
  const leaseLostBy = change.environment.clock.now() - GIVE_UP_MS;
  const late = results.filter(
    ({ event, isLate }) => isLate || (event.attempt_started_at ?? Infinity) < leaseLostBy,
  );
  const taken = await lockOrFindTaken(
    change.tx,
    late.map(({ event }) => event),
  );
  const deferred = results.filter(
    ({ event }) => taken.includes(event) || elsewhere.some(({ id }) => id === event.schedule_id),
  );

  for (const result of results) {
    const { event, ending, endedAt } = result;
    const group = locked.byId.get(event.schedule_id)?.definition.group;
    if (group && ending.retryAfterMs && !(await groups.delay(group, endedAt + ending.retryAfterMs)))
      deferred.push(result);
  }
  await storeResults(
    change,
    locked.byId,
    results.filter((result) => !deferred.includes(result)),
  );
  return deferred;
}

interface Turns {
  /** By schedule id. */
  places: Map<number, number>;
  isContended: boolean;
}

/** Locks the first schedules of each line, as many as its share of the slots. */
async function takeTurns(
  { tx }: Change,
  lines: readonly string[],
  slots: Slots,
  eligible: Eligible,
): Promise<Turns> {
  const take = Math.ceil(slots.available / lines.length);
  const firsts = await lockFirstInLine(
    tx,
    lines.map((line) => ({ line, take })),
    eligible,
  );
  const gaveNone = lines.filter((_, index) => firsts[index]?.length === 0);
  const lockedElsewhere = await findFirstOthers(tx, gaveNone, [], eligible);
  return {
    places: new Map(firsts.flat().map(({ schedule_id, place }) => [schedule_id, place])),
    isContended: lockedElsewhere.some((place) => place < Infinity),
  };
}

/** Locks the first schedules of each open group, as many as the group allows starts. */
async function takeGroupTurns(
  { tx }: Change,
  allowances: ReadonlyMap<string, number>,
  locked: LockedSchedules,
  { provides }: Eligible,
): Promise<Turns & { rooms: Map<string, GroupRoom> }> {
  // A group keeps its order, so a schedule that is refused a slot is not passed over.
  const eligible = { provides, scheduleIds: [], targetPrefixes: [] };
  const wanted = [...allowances].map(([name, take]) => ({ name, line: groupLine(name), take }));
  const firsts = await lockFirstInLine(tx, wanted, eligible);
  const places = new Map(firsts.flat().map(({ schedule_id, place }) => [schedule_id, place]));
  await locked.add([...places.keys()]);
  const lines = wanted.map(({ line }) => line);
  const others = await findFirstOthers(tx, lines, [...locked.byId.keys()], eligible);
  const rooms = wanted.map(({ name, take }, index): [string, GroupRoom] => [
    name,
    { mostStarts: take, latestScheduled: others[index] ?? Infinity },
  ]);
  const isContended = others.some(
    (place, index) => place < (firsts[index]?.[0]?.place ?? Infinity),
  );
  return { places, isContended, rooms: new Map(rooms) };
}
