import type { Store } from "../lib/store.js";

/** What the comparisons ask of Duly and of each peer. */
export interface Subject {
  /** Starts it, ready to schedule and to run jobs. A job hands its own tag to `handle`. */
  serve(store: Store, handle: Handler, pace: Pace): Promise<Server>;
  /** Sets up a schedule that has missed `count` triggers, a minute apart. */
  fallBehind(store: Store, count: number): Promise<Behind>;
  /** Stores `count` jobs, to run at this pace. A job hands its id to `handle`. */
  fillBacklog(
    store: Store,
    count: number,
    handle: Handler,
    pace: Pace,
    isNoOp: boolean,
  ): Promise<Backlog>;
}

export type Handler = (key: string) => void | Promise<void>;

/**
 * `serial` is one job at a time, in order. `plain` is 16 at once, with no job fetched before a worker
 * is free for it. `tuned` is up to 1,000 at once, with whatever batching the subject offers.
 */
export type Pace = "serial" | "plain" | "tuned";
export const AT_ONCE = { serial: 1, plain: 16, tuned: 1000 };

export interface Server {
  /** Makes schedules of these names, new or not, fire at `due`, which is a whole second. */
  schedule(names: string[], due: number): Promise<void>;
  /** Returns once the schedules just saved have been noticed. */
  settle?(): Promise<void>;
  countSchedules(): Promise<number>;
  close(): Promise<void>;
}

export interface Behind {
  /** Turns the missed triggers into stored jobs, and returns how many milliseconds that took. */
  catchUp(): Promise<number>;
  countStored(): Promise<number>;
  close(): Promise<void>;
}

export interface Backlog {
  /** Lets the jobs run. */
  release(): Promise<void>;
  /** Whether the database still has a job that is waiting or running. */
  hasUnfinished(): Promise<boolean>;
  countSucceeded(): Promise<number>;
  close(): Promise<void>;
}

export const tagOf = (name: string, due: number) => `${due} ${name}`;

/** A six-field cron line, in UTC, that fires daily at this instant's time of day. */
export function dailyAt(instant: number): string {
  const date = new Date(instant);
  return `${date.getUTCSeconds()} ${date.getUTCMinutes()} ${date.getUTCHours()} * * *`;
}

export type SubjectName = "duly" | "pg-boss" | "graphile" | "dbos";

export interface SubjectChoice {
  subject: SubjectName;
  /** Null for SQLite. */
  url: string | null;
  /** The folder of another release of Duly. */
  root?: string;
}
