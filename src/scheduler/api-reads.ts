// The half of api.ts that changes nothing: reads, previews and subscriptions. A method that
// searches by a name, an id or a filter keeps to the caller's prefix. The others are given what
// such a search found, so they check no access.
import { type Caller, narrow, sees } from "../access/caller.js";
import type { Held } from "../base/held.js";
import { Feed } from "../base/feed.js";
import type { PageRequest } from "../base/page.js";
import type { Warning } from "../base/warning.js";
import type { Session } from "../db/session.js";
import { type Backfill, previewBackfill } from "./change/backfill.js";
import { previewResume, type Resumption } from "./change/pause.js";
import { mayLackAction, warningsOf } from "./decide/warnings.js";
import type { Group } from "./decide/group.js";
import type { Environment } from "./environment.js";
import { type EventWhere, readEventWhere } from "./event-where.js";
import type { Attempt, CatchUpMode, Health, Schedule, ScheduleState, Trigger } from "./model.js";
import {
  countEvents,
  countEventsOfEach,
  type EventFilter,
  type EventPage,
  findAttempts,
  findEvents,
  findEventsOfTriggers,
  listEvents,
  listEventsOfEach,
  mayScan,
} from "./store/events.js";
import { findFollowers } from "./store/followers.js";
import { countGroups, countRunning, countWaiting, findGroups, listGroups } from "./store/groups.js";
import { findPayloads, type InputsKey, inputsKeyOf, loadInputs } from "./store/inputs.js";
import { loadOutputs } from "./store/outputs.js";
import {
  countSchedules,
  findSchedules,
  listSchedules,
  type ScheduleWhere,
} from "./store/schedules.js";
import { searchNames } from "./store/search.js";
import { findEventKeys } from "./store/tags.js";
import { type Interest, Subscribers } from "./subscribers.js";
import type { EventKey, EventSummary } from "./tables.js";
import {
  listAllTriggers,
  listMissedTriggers,
  listTriggersOfEach,
  type TriggerQuery,
} from "./triggers.js";

/** All that is given must match. */
export interface ScheduleQuery {
  state?: ScheduleState | null;
  prefix?: string | null;
  health?: readonly Health[] | null;
  search?: string | null;
  group?: string | null;
  snapshotFilter?: string | null;
}

export interface ScheduleChange {
  name: string;
  /** Null once it is deleted. */
  schedule: Schedule | null;
}

export class SchedulerReads {
  private readonly subscribers: Subscribers;

  constructor(protected readonly environment: Environment) {
    this.subscribers = new Subscribers(environment);
  }

  clock(_caller: Caller): { now: number; manual: boolean } {
    return { now: this.environment.clock.now(), manual: this.environment.isManual };
  }

  // Reading schedules and triggers. A method that takes a list answers in the order of that list.

  async schedulesByName(caller: Caller, names: readonly string[]): Promise<(Schedule | null)[]> {
    const found = await findSchedules(this.reading(), { names, seenBy: caller });
    const byName = new Map(found.map((schedule) => [schedule.name, schedule]));
    return names.map((name) => byName.get(name) ?? null);
  }

  async schedulesById(caller: Caller, ids: readonly number[]): Promise<(Schedule | null)[]> {
    const found = await findSchedules(this.reading(), { ids, seenBy: caller });
    const byId = new Map(found.map((schedule) => [schedule.id, schedule]));
    return ids.map((id) => byId.get(id) ?? null);
  }

  async schedules(
    caller: Caller,
    query: ScheduleQuery,
    page: PageRequest<[string]>,
  ): Promise<Schedule[]> {
    const { session, where } = this.scheduleFilter(caller, query);
    if (!query.search) return listSchedules(session, where, page);
    const names = await searchNames(session, where, query.search, page);
    return (await this.schedulesByName(caller, names)).filter((schedule) => schedule !== null);
  }

  async countSchedules(caller: Caller, query: ScheduleQuery): Promise<number> {
    const { session, where } = this.scheduleFilter(caller, query);
    if (!query.search) return countSchedules(session, where);
    return (await searchNames(session, where, query.search, { after: null, limit: Infinity }))
      .length;
  }

  /** The names of the oldest schedules that come after each of these. */
  followers(caller: Caller, names: readonly string[], limit: number): Promise<string[][]> {
    return findFollowers(this.reading(), names, { prefix: caller.prefix, limit });
  }

  async warnings(_caller: Caller, schedules: readonly Schedule[]): Promise<Warning[][]> {
    const keys = schedules.filter(mayLackAction).map(inputsKeyOf);
    const inputsOf = await loadInputs(this.reading(), keys);
    return schedules.map((schedule) =>
      warningsOf(schedule, inputsOf(inputsKeyOf(schedule)).payload, this.environment),
    );
  }

  /** As JSON text. */
  async payloads(_caller: Caller, keys: readonly InputsKey[]): Promise<string[]> {
    const inputsOf = await loadInputs(this.reading(), keys);
    return keys.map((key) => inputsOf(key).payload);
  }

  triggers(
    caller: Caller,
    prefix: string | null,
    query: Omit<TriggerQuery, "now">,
    page: PageRequest<[string, number]>,
  ): Promise<Trigger[]> {
    const now = this.environment.clock.now();
    return listAllTriggers(
      this.reading(query.outcome !== null),
      narrow(caller, prefix),
      { ...query, now },
      page,
    );
  }

  triggersOfEach(
    _caller: Caller,
    schedules: readonly Schedule[],
    query: Omit<TriggerQuery, "now">,
    page: PageRequest<[number]>,
  ): Promise<Trigger[][]> {
    const now = this.environment.clock.now();
    return listTriggersOfEach(
      this.reading(query.outcome !== null),
      schedules,
      { ...query, now },
      page,
    );
  }

  previewResume(
    caller: Caller,
    name: string,
    mode: CatchUpMode | null,
  ): Promise<Resumption | Held> {
    return previewResume(this.environment, caller, name, mode);
  }

  previewBackfill(
    caller: Caller,
    name: string,
    from: number,
    to: number,
  ): Promise<Backfill | Held> {
    return previewBackfill(this.environment, caller, name, { from, to });
  }

  missedTriggers(_caller: Caller, resumption: Resumption, page: PageRequest<[number]>): Trigger[] {
    return listMissedTriggers(resumption, page);
  }

  // Reading events

  async eventsById(caller: Caller, ids: readonly string[]): Promise<EventSummary[]> {
    const keys = await findEventKeys(this.reading(), this.environment.db.installation, ids);
    const events = (await findEvents(this.reading(), keys)).filter((event) => event !== null);
    if (caller.prefix === null) return events;
    const schedules = await this.schedulesById(
      caller,
      events.map((event) => event.schedule_id),
    );
    return events.filter((_, index) => schedules[index]);
  }

  /** As JSON text. */
  eventPayloads(_caller: Caller, keys: readonly EventKey[]): Promise<string[]> {
    return findPayloads(this.reading(), keys);
  }

  /** As JSON text. */
  outputs(_caller: Caller, keys: readonly EventKey[]): Promise<(string | null)[]> {
    return loadOutputs(this.reading(), keys);
  }

  eventsOfTriggers(
    _caller: Caller,
    triggers: readonly Trigger[],
  ): Promise<(EventSummary | null)[]> {
    const keys = triggers.map(({ schedule, scheduled }) => ({
      schedule_id: schedule.id,
      scheduled,
    }));
    return findEventsOfTriggers(this.reading(), keys);
  }

  attempts(_caller: Caller, keys: readonly EventKey[]): Promise<Attempt[][]> {
    return findAttempts(this.reading(), keys);
  }

  /** The filter that the lists and counts of events take. */
  eventFilter(_caller: Caller, where: EventWhere): EventFilter | Held {
    return readEventWhere(where, this.environment.clock.now());
  }

  events(caller: Caller, filter: EventFilter, page: EventPage): Promise<EventSummary[]> {
    const own = ownEvents(caller, filter);
    return listEvents(this.reading(mayScan(own)), own, page);
  }

  countEvents(caller: Caller, filter: EventFilter): Promise<number> {
    return countEvents(this.reading(true), ownEvents(caller, filter));
  }

  eventsOfEach(
    _caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
    page: EventPage,
  ): Promise<EventSummary[][]> {
    return listEventsOfEach(this.reading(mayScan(filter)), scheduleIds, filter, page);
  }

  countEventsOfEach(
    _caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
  ): Promise<number[]> {
    return countEventsOfEach(this.reading(true), scheduleIds, filter);
  }

  // Subscribing. A schedule must match both the name and the prefix, where they are given.

  eventChanges(caller: Caller, { name, prefix }: Partial<Interest>): Feed<EventSummary> {
    return new Feed(
      (listener) =>
        this.subscribers.events.subscribe({ name, prefix: narrow(caller, prefix) }, listener),
      (ids) => this.eventsById(caller, ids),
    );
  }

  scheduleChanges(caller: Caller, { name, prefix }: Partial<Interest>): Feed<ScheduleChange> {
    return new Feed(
      (listener) =>
        this.subscribers.schedules.subscribe({ name, prefix: narrow(caller, prefix) }, listener),
      async (names) => {
        const schedules = await this.schedulesByName(caller, names);
        return names.map((each, index) => ({ name: each, schedule: schedules[index] ?? null }));
      },
    );
  }

  // Reading groups

  async group(caller: Caller, name: string): Promise<Group | null> {
    if (!sees(caller, name)) return null;
    return (await findGroups(this.reading(), [name]))[0] ?? null;
  }

  groups(caller: Caller, page: PageRequest<[string]>): Promise<Group[]> {
    return listGroups(this.reading(), narrow(caller), page);
  }

  countGroups(caller: Caller): Promise<number> {
    return countGroups(this.reading(), narrow(caller));
  }

  async runningInGroups(caller: Caller, names: readonly string[]): Promise<number[]> {
    const running = await countRunning(this.reading(), names, narrow(caller));
    return names.map((name) => running.get(name) ?? 0);
  }

  waitingInGroups(caller: Caller, names: readonly string[]): Promise<number[]> {
    return countWaiting(this.reading(true), names, narrow(caller), this.environment.clock.now());
  }

  private scheduleFilter(
    caller: Caller,
    { state, prefix, snapshotFilter, health, group }: ScheduleQuery,
  ): { session: Session; where: ScheduleWhere } {
    return {
      session: this.reading((health ?? snapshotFilter ?? group) != null),
      where: { state, prefix: narrow(caller, prefix), snapshotFilter, health, group },
    };
  }

  /** The session for a read. `isLong` is for one whose cost grows with the data. */
  private reading(isLong = false): Session {
    return isLong ? this.environment.db.longRead : this.environment.db.read;
  }
}

function ownEvents(caller: Caller, filter: EventFilter): EventFilter {
  return { ...filter, prefix: narrow(caller, filter.prefix), bySchedule: caller.prefix !== null };
}
