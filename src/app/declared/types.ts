// The types of `tasks`, `schedules` and `groups` in the library's options. From them the compiler
// knows which names exist, and which payload each one takes.
import type { Task, TaskEvent } from "../../actions/kind.js";
import type { DefinedTask } from "../../actions/task/define-task.js";
import type { Json } from "../../base/limits.js";
import type { ActionInput, CadenceInput, GroupInput, ScheduleInput } from "../../client/index.js";

/** Functions by name, or a folder of task files, whose names the compiler cannot know. */
export type AnyTasks = string | Record<string, Task>;

/** For each declared schedule, the name of its task. */
export type AnyTaskNames = Record<string, unknown>;

export type TaskName<Tasks> = Tasks extends string ? string : keyof Tasks & string;

/** What a task takes: the input of its schema, or the payload in its function's signature. */
export type PayloadOf<Tasks, Name> = Name extends keyof Tasks
  ? Tasks[Name] extends DefinedTask<infer Input>
    ? Untyped<Input>
    : Tasks[Name] extends (event: TaskEvent<infer Payload>, context: never) => unknown
      ? Untyped<Payload>
      : unknown
  : unknown;

/** `Json` is what a task gets that names no type. As an input it would refuse every interface. */
type Untyped<Payload> = Json extends Payload ? unknown : Payload;

/** For each schedule's name, the payload of its jobs. */
export type JobsOf<Tasks, TaskNames> = {
  [Schedule in keyof TaskNames & string]: PayloadOf<Tasks, TaskNames[Schedule]>;
};

/** The name if it is a task's. Otherwise the tasks' names, which the compiler's message then lists. */
type Checked<Tasks, Name> = Name extends TaskName<Tasks> ? Name : TaskName<Tasks>;

export interface ScheduleFields<Name, Payload> extends Omit<
  ScheduleInput,
  "name" | "cadence" | "action" | "payload"
> {
  /** Short for `action: { task }`. */
  task?: Name;
  action?: Omit<ActionInput, "task"> & { task?: Name };
  payload?: Payload;
}

/** It has no triggers, and runs the jobs that are enqueued for it. */
export interface OnDemandSchedule<Name, Payload> extends ScheduleFields<Name, Payload> {
  cadence?: { onDemand: true };
}

export interface RecurringSchedule<Name, Payload> extends ScheduleFields<Name, Payload> {
  cadence: CadenceInput;
  catchUp: NonNullable<ScheduleInput["catchUp"]>;
}

/** A trigger brings no payload of its own, so the schedule must have the one that its task needs. */
type NeedsPayload<Payload> = undefined extends Payload
  ? unknown
  : null extends Payload
    ? unknown
    : { payload: Payload };

/** In this order, so that the compiler says what a recurring schedule lacks. */
export type DeclaredSchedule<Name = string, Payload = unknown> =
  | OnDemandSchedule<Name, Payload>
  | (RecurringSchedule<Name, Payload> & NeedsPayload<Payload>);

export type DeclaredGroup = Omit<GroupInput, "name">;

/** The options that say what an application's work is, wherever it runs. */
export interface AppDefinition<
  Tasks extends AnyTasks = AnyTasks,
  TaskNames extends AnyTaskNames = AnyTaskNames,
> {
  /** Functions by name, or a folder of task files. */
  tasks?: Tasks;
  /** Schedules by name, which are saved at the start. One that was here before and is now missing is ended. */
  schedules?: {
    [Name in keyof TaskNames]: DeclaredSchedule<
      Checked<Tasks, TaskNames[Name]>,
      NoInfer<PayloadOf<Tasks, TaskNames[Name]>>
    >;
  };
  /** Groups by name, which are saved at the start. */
  groups?: Record<string, DeclaredGroup>;
  /** Tells apart the applications that declare schedules in one database. Default `default`. */
  app?: string;
}

/** Returns its argument with its types, so that a web process, a worker and the tests can share it. */
export function defineApp<
  Tasks extends AnyTasks = AnyTasks,
  const TaskNames extends AnyTaskNames = AnyTaskNames,
>(definition: AppDefinition<Tasks, TaskNames>): AppDefinition<Tasks, TaskNames> {
  return definition;
}
