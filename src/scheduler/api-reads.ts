// The half of api.ts that changes nothing: reads, previews and subscriptions.
import type { Caller } from "../access/caller.js";
import type { Held } from "../base/held.js";
import { Feed } from "../base/feed.js";
import type { PageRequest } from "../base/page.js";
import type { Warning } from "../base/warning.js";
import type { Session } from "../db/session.js";
import { type Backfill, previewBackfill } from "./change/backfill.js";
import { previewResume, type Resumption } from "./change/pause.js";
import { warningsOf } from "./decide/warnings.js";
import type { Group } from "./decide/group.js";
import type { Environment } from "./environment.js";
import { type EventWhere, readEventWhere } from "./event-where.js";
import { parseEventId } from "./event.js";
import { circumstancesOf, healthOfEach, type HealthReport } from "./health.js";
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
import { countGroups, countRunning, countWaiting, findGroups, listGroups } from "./store/groups.js";
import { type InputsKey, loadInputs } from "./store/inputs.js";
import { loadOutputs } from "./store/outputs.js";
import {
  countSchedules,
  findSchedules,
  listSchedules,
  type ScheduleWhere,
} from "./store/schedules.js";
import { searchNames } from "./store/search.js";
import { Subscribers } from "./subscribers.js";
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
    const found = await findSchedules(this.reading(caller), { names });
    const byName = new Map(found.map((schedule) => [schedule.name, schedule]));
    return names.map((name) => byName.get(name) ?? null);
  }

  async schedulesById(caller: Caller, ids: readonly number[]): Promise<(Schedule | null)[]> {
    const found = await findSchedules(this.reading(caller), { ids });
    const byId = new Map(found.map((schedule) => [schedule.id, schedule]));
    return ids.map((id) => byId.get(id) ?? null);
  }

  async schedules(
    caller: Caller,
    query: ScheduleQuery,
    page: PageRequest<[string]>,
  ): Promise<Schedule[]> {
    const { session, where } = await this.scheduleFilter(caller, query);
    if (!query.search) return listSchedules(session, where, page);
    const names = await searchNames(session, where, query.search, page);
    return (await this.schedulesByName(caller, names)).filter((schedule) => schedule !== null);
  }

  async countSchedules(caller: Caller, query: ScheduleQuery): Promise<number> {
    const { session, where } = await this.scheduleFilter(caller, query);
    if (!query.search) return countSchedules(session, where);
    return (await searchNames(session, where, query.search, { after: null, limit: Infinity }))
      .length;
  }

  health(caller: Caller, schedules: readonly Schedule[]): Promise<HealthReport[]> {
    return healthOfEach(this.environment, this.reading(caller), schedules);
  }

  warnings(_caller: Caller, schedule: Schedule): Warning[] {
    return warningsOf(schedule, this.environment);
  }

  /** As JSON text. */
  async payloads(caller: Caller, keys: readonly InputsKey[]): Promise<string[]> {
    const inputsOf = await loadInputs(this.reading(caller), keys);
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
      this.reading(caller, query.outcome !== null),
      prefix,
      { ...query, now },
      page,
    );
  }

  triggersOfEach(
    caller: Caller,
    schedules: readonly Schedule[],
    query: Omit<TriggerQuery, "now">,
    page: PageRequest<[number]>,
  ): Promise<Trigger[][]> {
    const now = this.environment.clock.now();
    return listTriggersOfEach(
      this.reading(caller, query.outcome !== null),
      schedules,
      { ...query, now },
      page,
    );
  }

  previewResume(
    _caller: Caller,
    name: string,
    mode: CatchUpMode | null,
  ): Promise<Resumption | Held> {
    return previewResume(this.environment, name, mode);
  }

  previewBackfill(
    _caller: Caller,
    name: string,
    from: number,
    to: number,
  ): Promise<Backfill | Held> {
    return previewBackfill(this.environment, name, { from, to });
  }

  missedTriggers(_caller: Caller, resumption: Resumption, page: PageRequest<[number]>): Trigger[] {
    return listMissedTriggers(resumption, page);
  }

  // Reading events

  async eventsById(caller: Caller, ids: readonly string[]): Promise<EventSummary[]> {
    const keys = ids.flatMap((id) => parseEventId(this.environment.db.installation, id) ?? []);
    return (await this.eventsByKey(caller, keys)).filter((event) => event !== null);
  }

  eventsByKey(caller: Caller, keys: readonly EventKey[]): Promise<(EventSummary | null)[]> {
    return findEvents(this.reading(caller), keys);
  }

  /** As JSON text. */
  outputs(caller: Caller, keys: readonly EventKey[]): Promise<(string | null)[]> {
    return loadOutputs(this.reading(caller), keys);
  }

  eventsOfTriggers(caller: Caller, triggers: readonly Trigger[]): Promise<(EventSummary | null)[]> {
    const keys = triggers.map(({ schedule, scheduled }) => ({
      schedule_id: schedule.id,
      scheduled,
    }));
    return findEventsOfTriggers(this.reading(caller), keys);
  }

  attempts(caller: Caller, keys: readonly EventKey[]): Promise<Attempt[][]> {
    return findAttempts(this.reading(caller), keys);
  }

  /** The filter that the lists and counts of events take. */
  eventFilter(_caller: Caller, where: EventWhere): EventFilter | Held {
    return readEventWhere(where, this.environment.clock.now());
  }

  events(caller: Caller, filter: EventFilter, page: EventPage): Promise<EventSummary[]> {
    return listEvents(this.reading(caller, mayScan(filter)), filter, page);
  }

  countEvents(caller: Caller, filter: EventFilter): Promise<number> {
    return countEvents(this.reading(caller, true), filter);
  }

  eventsOfEach(
    caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
    page: EventPage,
  ): Promise<EventSummary[][]> {
    return listEventsOfEach(this.reading(caller, mayScan(filter)), scheduleIds, filter, page);
  }

  countEventsOfEach(
    caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
  ): Promise<number[]> {
    return countEventsOfEach(this.reading(caller, true), scheduleIds, filter);
  }

  // Subscribing. `name` is a schedule's, or null for all.

  eventChanges(caller: Caller, name: string | null): Feed<EventSummary> {
    return new Feed(
      (listener) => this.subscribers.toEvents(name, listener),
      (ids) => this.eventsById(caller, ids),
    );
  }

  scheduleChanges(caller: Caller, name: string | null): Feed<ScheduleChange> {
    return new Feed(
      (listener) => this.subscribers.toSchedules(name, listener),
      async (names) => {
        const schedules = await this.schedulesByName(caller, names);
        return names.map((each, index) => ({ name: each, schedule: schedules[index] ?? null }));
      },
    );
  }

  // Reading groups

  async group(caller: Caller, name: string): Promise<Group | null> {
    return (await findGroups(this.reading(caller), [name]))[0] ?? null;
  }

  groups(caller: Caller, page: PageRequest<[string]>): Promise<Group[]> {
    return listGroups(this.reading(caller), page);
  }

  countGroups(caller: Caller): Promise<number> {
    return countGroups(this.reading(caller));
  }

  async runningInGroups(caller: Caller, names: readonly string[]): Promise<number[]> {
    const running = await countRunning(this.reading(caller));
    return names.map((name) => running.get(name) ?? 0);
  }

  waitingInGroups(caller: Caller, names: readonly string[]): Promise<number[]> {
    return countWaiting(this.reading(caller, true), names, this.environment.clock.now());
  }

  private async scheduleFilter(
    caller: Caller,
    { state, prefix, health: among }: ScheduleQuery,
  ): Promise<{ session: Session; where: ScheduleWhere }> {
    const health = among && {
      among,
      circumstances: await circumstancesOf(this.environment, this.reading(caller)),
    };
    return { session: this.reading(caller, health != null), where: { state, prefix, health } };
  }

  /** What every query of a read runs on. A long one's cost grows with the data. Any caller may read all schedules. */
  private reading(_caller: Caller, isLong = false): Session {
    return isLong ? this.environment.db.longRead : this.environment.db.read;
  }
}
