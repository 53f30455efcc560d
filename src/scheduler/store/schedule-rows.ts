// Turns a schedule's row into a `Schedule`, and back.
import type { Held } from "../../base/held.js";
import type { Columns } from "../../db/batch.js";
import { DEFAULTS } from "../decide/fields.js";
import {
  type Adjustments,
  type Definition,
  NO_ADJUSTMENTS,
  type ProblemCode,
  type Schedule,
  type TimeRange,
} from "../model.js";
import type { ScheduleRow } from "../tables.js";

// A row is written in three parts, which change at different times.
export type Content = Pick<
  ScheduleRow,
  | "id"
  | "name"
  | "created_at"
  | "definition"
  | "tag"
  | "inputs_revision"
  | "revision"
  | "updated_at"
  | "task"
  | "ping_digest"
  | "filter_name"
  | "group_name"
>;
export type Results = Pick<ScheduleRow, keyof typeof RESULTS>;
export type Progress = Omit<
  ScheduleRow,
  Exclude<keyof Content | keyof Results, "id"> | "dates_due_at" | "dates_announced"
>;

export const RESULTS = {
  id: "bigint",
  covered_until: "bigint",
  last_success_at: "bigint",
  failure: "text",
  succeeded_through: "bigint",
  succeeded_serial: "bigint",
  resumed_at: "bigint",
  dismissed_at: "bigint",
  review_at: "bigint",
  reviewed_at: "bigint",
  health: "text",
  announced: "text",
} as const;
export const PROGRESS: Columns<Progress> = {
  id: "bigint",
  state: "text",
  hold: "text",
  paused_at: "bigint",
  note: "text",
  decided_until: "bigint",
  next_at: "bigint",
  on_time: "bigint",
  replayed: "bigint",
  skipped: "bigint",
  pruned_before: "bigint",
  ended_at: "bigint",
  resumes_at: "bigint",
  ran_early: "text",
  adjustments: "text",
  trigger_serial: "bigint",
  is_followed: "bigint",
  failures_in_row: "bigint",
};
export const CONTENT: Columns<Content> = {
  id: "bigint",
  name: "text",
  created_at: "bigint",
  definition: "text",
  tag: "text",
  inputs_revision: "bigint",
  revision: "bigint",
  updated_at: "bigint",
  task: "text",
  ping_digest: "text",
  filter_name: "text",
  group_name: "text",
};

export function scheduleOf(row: ScheduleRow): Schedule {
  return {
    id: row.id,
    name: row.name,
    createdAt: row.created_at,
    definition: Object.assign({}, DEFAULTS, JSON.parse(row.definition) as Definition),
    requirement: row.task,
    pingDigest: row.ping_digest,
    tag: row.tag,
    failuresInRow: row.failures_in_row,
    inputsRevision: row.inputs_revision,
    revision: row.revision,
    updatedAt: row.updated_at ?? row.created_at,
    state: row.state,
    hold: row.hold === null ? null : (JSON.parse(row.hold) as Held),
    pausedAt: row.paused_at,
    note: row.note,
    decidedUntil: row.decided_until,
    nextAt: row.next_at,
    onTime: row.on_time,
    replayed: row.replayed,
    skipped: row.skipped,
    prunedBefore: row.pruned_before,
    endedAt: row.ended_at,
    resumesAt: row.resumes_at,
    ranEarly: row.ran_early === null ? [] : (JSON.parse(row.ran_early) as TimeRange[]),
    adjustments:
      row.adjustments === null ? NO_ADJUSTMENTS : (JSON.parse(row.adjustments) as Adjustments),
    triggerSerial: row.trigger_serial,
    isFollowed: row.is_followed === 1,
    coveredUntil: row.covered_until,
    lastSuccessAt: row.last_success_at,
    failure: row.failure === null ? null : (JSON.parse(row.failure) as Schedule["failure"]),
    succeededThrough:
      row.succeeded_through === null
        ? null
        : { scheduled: row.succeeded_through, serial: row.succeeded_serial ?? 0 },
    resumedAt: row.resumed_at,
    dismissedAt: row.dismissed_at,
    reviewAt: row.review_at,
    reviewedAt: row.reviewed_at,
    reviewedHealth: row.health,
    announced: row.announced === "" ? [] : (row.announced.split(" ") as ProblemCode[]),
  };
}

export function progressOf(schedule: Schedule): Progress {
  return {
    id: schedule.id,
    state: schedule.state,
    hold: schedule.hold && JSON.stringify(schedule.hold),
    paused_at: schedule.pausedAt,
    note: schedule.note,
    decided_until: schedule.decidedUntil,
    next_at: schedule.nextAt,
    on_time: schedule.onTime,
    replayed: schedule.replayed,
    skipped: schedule.skipped,
    pruned_before: schedule.prunedBefore,
    ended_at: schedule.endedAt,
    resumes_at: schedule.resumesAt,
    ran_early: schedule.ranEarly.length === 0 ? null : JSON.stringify(schedule.ranEarly),
    adjustments:
      schedule.adjustments === NO_ADJUSTMENTS ? null : JSON.stringify(schedule.adjustments),
    trigger_serial: schedule.triggerSerial,
    is_followed: Number(schedule.isFollowed),
    failures_in_row: schedule.failuresInRow,
  };
}

export function resultsOf(schedule: Schedule): Results {
  return {
    id: schedule.id,
    covered_until: schedule.coveredUntil,
    last_success_at: schedule.lastSuccessAt,
    failure: schedule.failure && JSON.stringify(schedule.failure),
    succeeded_through: schedule.succeededThrough?.scheduled ?? null,
    succeeded_serial: schedule.succeededThrough?.serial ?? null,
    resumed_at: schedule.resumedAt,
    dismissed_at: schedule.dismissedAt,
    review_at: schedule.reviewAt,
    reviewed_at: schedule.reviewedAt,
    health: schedule.reviewedHealth,
    announced: schedule.announced.join(" "),
  };
}

export function contentOf(schedule: Schedule): Content {
  return {
    id: schedule.id,
    name: schedule.name,
    created_at: schedule.createdAt,
    definition: JSON.stringify(schedule.definition),
    tag: schedule.tag,
    inputs_revision: schedule.inputsRevision,
    revision: schedule.revision,
    updated_at: schedule.updatedAt,
    task: schedule.requirement,
    ping_digest: schedule.pingDigest,
    group_name: schedule.definition.group,
    filter_name: schedule.definition.report?.snapshotFilter ?? null,
  };
}
