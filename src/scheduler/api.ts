// The scheduler's one entry, and so the place that decides what a caller may see and do. Every
// change that someone asks for is a method here, and the reads come from api-reads.ts. The rules
// are elsewhere: decide/ has the pure ones, store/ the SQL, and change/ the transactions. The
// background loops in run/ have no caller, and do not go through here.
import { authorOf, type Caller, narrow, operatorOf } from "../access/caller.js";
import type { Held } from "../base/held.js";
import { type ScheduleChange, SchedulerReads } from "./api-reads.js";
import { type Backfill, backfillSchedule, backfillWarnings } from "./change/backfill.js";
import type { BulkChanges } from "./change/bulk.js";
import { deleteSchedule } from "./change/delete.js";
import type { Trial } from "./change/draft.js";
import { type EndOptions, endSchedule } from "./change/end.js";
import { deleteGroup, saveGroup } from "./change/groups.js";
import { abortEvent, retryEventNow } from "./change/hurry-abort.js";
import {
  type Pause,
  pauseSchedule,
  pauseSchedules,
  resumeSchedule,
  resumeSchedules,
  type Resumption,
} from "./change/pause.js";
import { type EventChanges, moveEvent, moveMatchingEvents } from "./change/retry-cancel.js";
import { checkSchedules, type SchedulesCheck } from "./change/check.js";
import { rewindSchedules } from "./change/rewind.js";
import { type ManualRun, runSchedule } from "./change/run-now.js";
import { saveSchedule, saveSchedules, type ScheduleChanges } from "./change/save.js";
import { markTrigger } from "./change/skip.js";
import type { ScheduleInput } from "./decide/definition.js";
import type { Group, GroupInput } from "./decide/group.js";
import type { Asked, Environment } from "./environment.js";
import type { EventWhere } from "./event-where.js";
import type { CatchUpMode, Schedule, Trigger } from "./model.js";
import type { EventCursor, EventFilter } from "./store/events.js";
import type { InputsKey } from "./store/inputs.js";
import type { EventSummary } from "./tables.js";

export type { ScheduleEdit, SchedulesCheck } from "./change/check.js";
export { backfillWarnings };
export type { Backfill, BulkChanges, EventChanges, Resumption, ScheduleChange, ScheduleChanges };
export type { EventCursor, EventFilter, EventWhere, InputsKey };

export class SchedulerApi extends SchedulerReads {
  constructor(
    environment: Environment,
    private readonly moveClock: (to: number, outage: boolean) => Promise<number | Held>,
  ) {
    super(environment);
  }

  advanceClock(caller: Caller, to: number, outage: boolean): Promise<number | Held> {
    operatorOf(caller, "advanceClock");
    return this.moveClock(to, outage);
  }

  // Changing schedules

  saveSchedule(
    caller: Caller,
    input: ScheduleInput,
    ifRevision: number | null = null,
  ): Promise<Schedule | Held> {
    return saveSchedule(this.changing(caller, "saveSchedule"), { ...input, ifRevision });
  }

  saveSchedules(caller: Caller, inputs: readonly ScheduleInput[]): Promise<ScheduleChanges | Held> {
    return saveSchedules(this.changing(caller, "saveSchedules"), inputs);
  }

  checkSchedules(
    caller: Caller,
    inputs: readonly ScheduleInput[],
    trial: Trial,
  ): Promise<SchedulesCheck | Held> {
    // It is rolled back, so a read-only token may ask too.
    const author = { caller, operation: "checkSchedules", entries: new Map() };
    return checkSchedules({ ...this.environment, ...author }, inputs, trial);
  }

  pauseSchedule(caller: Caller, name: string, pause: Pause): Promise<Schedule | Held> {
    return pauseSchedule(this.changing(caller, "pauseSchedule"), name, pause);
  }

  pauseSchedules(caller: Caller, prefix: string, pause: Pause): Promise<BulkChanges | Held> {
    return pauseSchedules(this.changing(caller, "pauseSchedules"), narrow(caller, prefix), pause);
  }

  resumeSchedules(
    caller: Caller,
    prefix: string,
    note: string,
    mode: CatchUpMode | null,
  ): Promise<BulkChanges | Held> {
    return resumeSchedules(
      this.changing(caller, "resumeSchedules"),
      narrow(caller, prefix),
      note,
      mode,
    );
  }

  rewindSchedules(
    caller: Caller,
    prefix: string,
    discardEvents: boolean | null,
  ): Promise<BulkChanges | Held> {
    return rewindSchedules(
      this.changing(caller, "rewindSchedules"),
      narrow(caller, prefix),
      discardEvents,
    );
  }

  endSchedule(caller: Caller, name: string, options: EndOptions): Promise<Schedule | Held> {
    return endSchedule(this.changing(caller, "endSchedule"), name, options);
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

  skipTrigger(caller: Caller, name: string, scheduled: number): Promise<Trigger | Held> {
    return markTrigger(this.changing(caller, "skipTrigger"), name, scheduled, { isSkipped: true });
  }

  unskipTrigger(caller: Caller, name: string, scheduled: number): Promise<Trigger | Held> {
    return markTrigger(this.changing(caller, "unskipTrigger"), name, scheduled, {
      isSkipped: false,
    });
  }

  // Changing events

  runSchedule(caller: Caller, name: string, run: ManualRun): Promise<EventSummary | Held> {
    return runSchedule(this.changing(caller, "runSchedule"), name, run);
  }

  backfillSchedule(
    caller: Caller,
    name: string,
    from: number,
    to: number,
    allowRepeats = false,
  ): Promise<Backfill | Held> {
    return backfillSchedule(
      this.changing(caller, "backfillSchedule"),
      name,
      { from, to },
      allowRepeats,
    );
  }

  retryEvent(caller: Caller, id: string, now = false): Promise<EventSummary | Held> {
    const environment = this.changing(caller, "retryEvent");
    return now ? retryEventNow(environment, id) : moveEvent(environment, "retry", id);
  }

  abortEvent(caller: Caller, id: string): Promise<EventSummary | Held> {
    return abortEvent(this.changing(caller, "abortEvent"), id);
  }

  cancelEvent(caller: Caller, id: string): Promise<EventSummary | Held> {
    return moveEvent(this.changing(caller, "cancelEvent"), "cancel", id);
  }

  dismissEvent(caller: Caller, id: string): Promise<EventSummary | Held> {
    return moveEvent(this.changing(caller, "dismissEvent"), "dismiss", id);
  }

  retryEvents(caller: Caller, where: EventWhere): Promise<EventChanges | Held> {
    return moveMatchingEvents(this.changing(caller, "retryEvents"), "retry", where);
  }

  cancelEvents(caller: Caller, where: EventWhere): Promise<EventChanges | Held> {
    return moveMatchingEvents(this.changing(caller, "cancelEvents"), "cancel", where);
  }

  dismissEvents(caller: Caller, where: EventWhere): Promise<EventChanges | Held> {
    return moveMatchingEvents(this.changing(caller, "dismissEvents"), "dismiss", where);
  }

  // Changing groups

  saveGroup(caller: Caller, input: GroupInput): Promise<Group | Held> {
    return saveGroup(this.changing(caller, "saveGroup"), input);
  }

  deleteGroup(caller: Caller, name: string): Promise<Group | Held> {
    return deleteGroup(this.changing(caller, "deleteGroup"), name);
  }

  /** The environment for one change by this caller. It finds only the caller's own schedules. */
  private changing(caller: Caller, operation: string): Asked {
    return { ...this.environment, ...authorOf(caller, operation) };
  }
}
