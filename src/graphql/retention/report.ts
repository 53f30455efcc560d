import type { RetentionCheck } from "../../actions/kind.js";
import type { StoredReport } from "../../retention/api.js";
import { dryRunRetention } from "../../retention/dry-run.js";
import {
  HANDLE_KINDS,
  type OpenHandles,
  type Retainer,
  RETENTION_MEASURES,
  type RetentionReport,
} from "../../retention/report.js";
import { builder } from "../builder.js";
import { connect, type Connection, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import { PathType } from "../path.js";
import { WarningType } from "../warning.js";

const RetentionMeasureType = builder.enumType("RetentionMeasure", {
  description: "None of these is the memory of the process. LISTED_BUFFERS is the dry run's alone.",
  values: RETENTION_MEASURES,
});

export const RetentionCheckInputType = builder.inputType("RetentionCheckInput", {
  description: "`cycles`, `allowedBytes` and `measure` are held when missing.",
  fields: (t) => ({
    task: t.string({ required: true, description: "The name of a task file." }),
    cycles: t.int({
      description: "The runs to measure. The task really runs twice that, and ten more.",
    }),
    allowedBytes: t.field({
      type: "SafeInt",
      description: "For all the measured cycles together.",
    }),
    allowedHandles: t.int({
      description: "How many more handles may be open after them. Without it, growth only warns.",
    }),
    measure: t.field({ type: RetentionMeasureType }),
    payload: t.field({ type: "JSON", description: "Each run's `event.payload`." }),
  }),
});

export const RetentionCheckType = builder.objectRef<RetentionCheck>("RetentionCheck").implement({
  description: "A check, as a schedule's action.",
  fields: (t) => ({
    task: t.exposeString("task"),
    cycles: t.exposeInt("cycles"),
    allowedBytes: t.expose("allowedBytes", { type: "SafeInt" }),
    allowedHandles: t.exposeInt("allowedHandles", { nullable: true }),
    measure: t.expose("measure", { type: RetentionMeasureType }),
    payload: t.field({ type: "JSON", nullable: true, resolve: (check) => check.payload }),
  }),
});

const RetainerType = builder.objectRef<Retainer>("Retainer").implement({
  description: "One holder, and what it gained in the measured round.",
  fields: (t) => ({
    path: t.exposeStringList("path", {
      description: "From the task or a global down to what is kept. It names code, never data.",
    }),
    objects: t.expose("objects", { type: "SafeInt" }),
    bytes: t.expose("bytes", { type: "SafeInt" }),
  }),
});

const HandleKindType = builder.enumType("HandleKind", {
  description: "OTHER is a message port, a broadcast channel, a signal handler or a terminal.",
  values: HANDLE_KINDS,
});

const OpenHandlesType = builder.objectRef<OpenHandles>("OpenHandles").implement({
  description:
    "Handles of one kind that one line opened in the measured round, and that stayed open.",
  fields: (t) => ({
    kind: t.expose("kind", { type: HandleKindType }),
    count: t.exposeInt("count"),
    openedAt: t.exposeString("openedAt", {
      nullable: true,
      description: "The task's own file and line, where that is known.",
    }),
  }),
});

export const RetentionReportType = builder.objectRef<RetentionReport>("RetentionReport").implement({
  description: "What stayed reachable after a number of cycles.",
  fields: (t) => {
    const bytes = (field: "bufferBytes" | "heapBytes" | "settlingBytes", description: string) =>
      t.expose(field, { type: "SafeInt", nullable: true, description });
    return {
      id: t.exposeID("id", {
        nullable: true,
        description: "Null for a dry run, like every nullable field here.",
      }),
      cycles: t.exposeInt("cycles"),
      retainedBytes: t.expose("retainedBytes", {
        type: "SafeInt",
        description: "The measured round's net growth, not below zero.",
      }),
      allowedBytes: t.expose("allowedBytes", { type: "SafeInt" }),
      withinAllowance: t.exposeBoolean("withinAllowance", {
        description: "Within `allowedBytes`, and within `allowedHandles` if that is set.",
      }),
      measure: t.expose("measure", { type: RetentionMeasureType }),
      inWords: t.exposeString("inWords", {
        description: "What was counted and what was not, in a sentence or two.",
      }),
      task: t.exposeString("task", { nullable: true }),
      totalRuns: t.exposeInt("totalRuns", {
        nullable: true,
        description: "How often the task really ran, with warm-up and settling.",
      }),
      checkedAt: t.expose("checkedAt", { type: "DateTime", nullable: true }),
      nodeVersion: t.exposeString("nodeVersion", { nullable: true }),
      bufferBytes: bytes("bufferBytes", "Growth in ArrayBuffer and Blob storage."),
      heapBytes: bytes(
        "heapBytes",
        "Growth in JavaScript objects, whether or not the measure counts it.",
      ),
      settlingBytes: bytes(
        "settlingBytes",
        "Growth in the round before the measured one, by the same measure.",
      ),
      retainers: t.field({
        type: [RetainerType],
        description: "Largest first.",
        resolve: (report) => report.retainers,
      }),
      handles: t.field({
        type: [OpenHandlesType],
        description: "The measured round's net growth, largest first. It never adds to the bytes.",
        resolve: (report) => report.handles,
      }),
      allowedHandles: t.exposeInt("allowedHandles", { nullable: true }),
      warnings: t.field({
        type: [WarningType],
        description: "HANDLES_LEFT_OPEN or NOTHING_MEASURED.",
        resolve: (report) => report.warnings,
      }),
    };
  },
});

const RetentionResult = orHeld("RetentionResult", RetentionReportType);
const ReportConnection = connectionType("RetentionReport", RetentionReportType, {
  totalCount: false,
});

const RetentionInputType = builder.inputType("RetentionInput", {
  description:
    "Whole numbers: at most 100 cycles, 100 bytes a cycle and 10,000 allowed. Each is held when missing.",
  fields: (t) => ({ cycles: t.float(), bytesPerCycle: t.float(), allowedBytes: t.float() }),
});

export function loadReport(context: Context, id: string): Promise<RetentionReport | null> {
  return context.load("retentionReport", id, (ids) =>
    context.services.retention.reportsById(context.caller, ids),
  );
}

builder.queryFields((t) => ({
  retention: t.field({
    type: RetentionResult,
    description: "A bounded retention test on real Buffers.",
    args: {
      input: t.arg({ type: RetentionInputType, required: true }),
      path: t.arg({ type: PathType, required: true, defaultValue: "REQUIRED" }),
    },
    resolve: (_, { input, path }) => dryRunRetention(input, path),
  }),
  retentionReport: t.field({
    type: RetentionReportType,
    nullable: true,
    description: "A stored report.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => loadReport(context, id),
  }),
  retentionReports: t.field({
    type: ReportConnection,
    description: "Newest first.",
    args: { task: t.arg.string(), ...pageArgs(t) },
    resolve: (_, args, { services, caller }): Connection<RetentionReport> =>
      connect(args, {
        name: "retentionReports",
        key: ["number"],
        keyOf: (report: StoredReport) => [report.serial],
        fetch: (page) => services.retention.reports(caller, args.task ?? null, page),
      }),
  }),
}));

builder.mutationField("checkRetention", (t) =>
  t.field({
    type: RetentionResult,
    description:
      "Runs a task file for many cycles in a process of its own and reports what stayed reachable.",
    args: { input: t.arg({ type: RetentionCheckInputType, required: true }) },
    resolve: (_, { input }, { services, caller }) => services.retention.check(caller, input),
  }),
);
