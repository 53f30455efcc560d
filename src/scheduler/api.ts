// The scheduler's one entry. Every read, change and subscription that someone asks for is a method
// here and takes the caller, so this is the place to decide what a caller may see and do. It holds
// no rule of its own: decide/ has the pure rules, store/ the SQL, change/ the transactions, and
// run/ the background loops, which act for nobody and do not come through here.
import type { Caller } from "../access/caller.js";
import type { Held } from "../base/held.js";
import { Feed } from "../base/feed.js";
import type { PageRequest } from "../base/page.js";
import type { Warning } from "../base/warning.js";
import type { Session } from "../db/session.js";
import { deleteSchedule } from "./change/delete.js";
import { type Backfill, backfillSchedule, runSchedule } from "./change/extra-events.js";
import { deleteGroup, saveGroup } from "./change/groups.js";
import { abortEvent, retryEventNow } from "./change/hurry-abort.js";
import { pauseSchedule, previewResume, resumeSchedule, type Resumption } from "./change/pause.js";
import { moveEvent, moveMatchingEvents } from "./change/retry-cancel.js";
import { saveSchedule, saveSchedules, type ScheduleChanges } from "./change/save.js";
import type { ScheduleInput } from "./decide/definition.js";
import { warningsOf } from "./decide/warnings.js";
import type { Group, GroupInput } from "./decide/group.js";
import type { Environment } from "./environment.js";
import { type EventWhere, readEventWhere } from "./event-where.js";
import { parseEventId } from "./event.js";
import type { CatchUpMode, Schedule, Trigger } from "./model.js";
import {
  countEvents,
  countEventsOfEach,
  type EventCursor,
  type EventFilter,
  type EventPage,
  findEvents,
  listEvents,
  listEventsOfEach,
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
import { Subscribers } from "./subscribers.js";
import type { EventKey, EventRow } from "./tables.js";
import {
  listAllTriggers,
  listMissedTriggers,
  listTriggersOfEach,
  type TriggerQuery,
} from "./triggers.js";

export type { Backfill, EventCursor, EventFilter, EventWhere, InputsKey };
export type { Resumption, ScheduleChanges };

export interface ScheduleChange {
  name: string;
  /** Null once it is deleted. */
  schedule: Schedule | null;
}

export class SchedulerApi {
  private readonly subscribers: Subscribers;

  constructor(
    private readonly environment: Environment,
    private readonly moveClock: (to: number, outage: boolean) => Promise<number | Held>,
  ) {
    this.subscribers = new Subscribers(environment);
  }

  // The server

  clock(_caller: Caller): { now: number; manual: boolean } {
    return { now: this.environment.clock.now(), manual: this.environment.isManual };
  }

  advanceClock(caller: Caller, to: number, outage: boolean): Promise<number | Held> {
    this.changing(caller, "advanceClock");
    return this.moveClock(to, outage);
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

  schedules(
    caller: Caller,
    where: ScheduleWhere,
    page: PageRequest<[string]>,
  ): Promise<Schedule[]> {
    return listSchedules(this.reading(caller), where, page);
  }

  countSchedules(caller: Caller, where: ScheduleWhere): Promise<number> {
    return countSchedules(this.reading(caller), where);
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
    return listAllTriggers(this.reading(caller), prefix, { ...query, now }, page);
  }

  triggersOfEach(
    caller: Caller,
    schedules: readonly Schedule[],
    query: Omit<TriggerQuery, "now">,
    page: PageRequest<[number]>,
  ): Promise<Trigger[][]> {
    const now = this.environment.clock.now();
    return listTriggersOfEach(this.reading(caller), schedules, { ...query, now }, page);
  }

  previewResume(
    _caller: Caller,
    name: string,
    mode: CatchUpMode | null,
  ): Promise<Resumption | Held> {
    return previewResume(this.environment, name, mode);
  }

  missedTriggers(_caller: Caller, resumption: Resumption, page: PageRequest<[number]>): Trigger[] {
    return listMissedTriggers(resumption, page);
  }

  // Reading events

  async eventsById(caller: Caller, ids: readonly string[]): Promise<EventRow[]> {
    const keys = ids.flatMap((id) => parseEventId(this.environment.db.installation, id) ?? []);
    return (await this.eventsByKey(caller, keys)).filter((event) => event !== null);
  }

  eventsByKey(caller: Caller, keys: readonly EventKey[]): Promise<(EventRow | null)[]> {
    return findEvents(this.reading(caller), keys);
  }

  /** As JSON text. */
  outputs(caller: Caller, keys: readonly EventKey[]): Promise<(string | null)[]> {
    return loadOutputs(this.reading(caller), keys);
  }

  /** The filter that the lists and counts of events take. */
  eventFilter(_caller: Caller, where: EventWhere): EventFilter | Held {
    return readEventWhere(where, this.environment.clock.now());
  }

  events(caller: Caller, filter: EventFilter, page: EventPage): Promise<EventRow[]> {
    return listEvents(this.reading(caller), filter, page);
  }

  countEvents(caller: Caller, filter: EventFilter): Promise<number> {
    return countEvents(this.reading(caller), filter);
  }

  eventsOfEach(
    caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
    page: EventPage,
  ): Promise<EventRow[][]> {
    return listEventsOfEach(this.reading(caller), scheduleIds, filter, page);
  }

  countEventsOfEach(
    caller: Caller,
    scheduleIds: readonly number[],
    filter: EventFilter,
  ): Promise<number[]> {
    return countEventsOfEach(this.reading(caller), scheduleIds, filter);
  }

  // Subscribing. `name` is a schedule's, or null for all.

  eventChanges(caller: Caller, name: string | null): Feed<EventRow> {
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

  // Changing schedules

  saveSchedule(caller: Caller, input: ScheduleInput): Promise<Schedule | Held> {
    return saveSchedule(this.changing(caller, "saveSchedule"), input);
  }

  saveSchedules(caller: Caller, inputs: readonly ScheduleInput[]): Promise<ScheduleChanges | Held> {
    return saveSchedules(this.changing(caller, "saveSchedules"), inputs);
  }

  pauseSchedule(caller: Caller, name: string, note: string | null): Promise<Schedule | Held> {
    return pauseSchedule(this.changing(caller, "pauseSchedule"), name, note);
  }

  resumeSchedule(
    caller: Caller,
    name: string,
    mode: CatchUpMode | null,
  ): Promise<Resumption | Held> {
    return resumeSchedule(this.changing(caller, "resumeSchedule"), name, mode);
  }

  deleteSchedule(
    caller: Caller,
    name: string,
    withHistory: boolean | null,
  ): Promise<Schedule | Held> {
    return deleteSchedule(this.changing(caller, "deleteSchedule"), name, withHistory);
  }

  // Changing events

  runSchedule(caller: Caller, name: string, key: string | null): Promise<EventRow | Held> {
    return runSchedule(this.changing(caller, "runSchedule"), name, key);
  }

  backfillSchedule(
    caller: Caller,
    name: string,
    from: number,
    to: number,
  ): Promise<Backfill | Held> {
    return backfillSchedule(this.changing(caller, "backfillSchedule"), name, from, to);
  }

  retryEvent(caller: Caller, id: string, now = false): Promise<EventRow | Held> {
    const environment = this.changing(caller, "retryEvent");
    return now ? retryEventNow(environment, id) : moveEvent(environment, "retry", id);
  }

  abortEvent(caller: Caller, id: string): Promise<EventRow | Held> {
    return abortEvent(this.changing(caller, "abortEvent"), id);
  }

  cancelEvent(caller: Caller, id: string): Promise<EventRow | Held> {
    return moveEvent(this.changing(caller, "cancelEvent"), "cancel", id);
  }

  retryEvents(caller: Caller, where: EventWhere): Promise<{ changed: number } | Held> {
    return moveMatchingEvents(this.changing(caller, "retryEvents"), "retry", where);
  }

  cancelEvents(caller: Caller, where: EventWhere): Promise<{ changed: number } | Held> {
    return moveMatchingEvents(this.changing(caller, "cancelEvents"), "cancel", where);
  }

  dismissEvents(caller: Caller, where: EventWhere): Promise<{ changed: number } | Held> {
    return moveMatchingEvents(this.changing(caller, "dismissEvents"), "dismiss", where);
  }

  // Groups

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
    return countWaiting(this.reading(caller), names, this.environment.clock.now());
  }

  saveGroup(caller: Caller, input: GroupInput): Promise<Group | Held> {
    return saveGroup(this.changing(caller, "saveGroup"), input);
  }

  deleteGroup(caller: Caller, name: string): Promise<Group | Held> {
    return deleteGroup(this.changing(caller, "deleteGroup"), name);
  }

  /** What every query of a read runs on. Any caller may read all schedules. */
  private reading(_caller: Caller): Session {
    return this.environment.db.read;
  }

  /** What every change runs in. The server refuses a read-only token's mutation before this. */
  private changing(caller: Caller, operation: string): Environment {
    if (caller.access !== "FULL") throw new Error(`${operation} needs full access.`);
    return this.environment;
  }
}
