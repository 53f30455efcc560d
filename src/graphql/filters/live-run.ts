import type { LiveResult, LiveRun } from "../../filters/api.js";
import { builder } from "../builder.js";
import { pageArgs } from "../connection.js";
import { orHeld } from "../held.js";
import { WindowType } from "../time/window.js";
import { WarningType } from "../warning.js";
import { DiffResult, diffOf } from "./diff.js";
import { FilterInputType, FilterType } from "./filter.js";
import { DataRecordConnection, SAME_VERSION, type Source, connectView } from "./record.js";
import { DATA_ENDS_MEANING, loadSnapshot } from "./snapshot.js";
import { SUMMARY_MEANING, SummaryInputType, SummaryResult } from "./summary.js";

async function countOf(run: LiveResult): Promise<number> {
  return (await run.tally()).count;
}

function sourceOf(run: LiveRun): Source {
  return { name: run.filter.id, view: run, isLive: true };
}

const LiveRunType = builder.objectRef<LiveRun>("LiveRun");
LiveRunType.implement({
  description: "A filter's result on the records as they are now. Nothing of it is stored.",
  fields: (t) => ({
    filter: t.expose("filter", { type: FilterType }),
    diff: t.field({
      type: DiffResult,
      description: "How it differs from a snapshot of the same collection.",
      args: { since: t.arg.id({ required: true }) },
      resolve: async (run, { since }, context) =>
        diffOf(context, sourceOf(run), since, await loadSnapshot(context, since)),
    }),
  }),
});

const FilterPreviewType = builder.objectRef<LiveResult>("FilterPreview");
FilterPreviewType.implement({
  description: "What a filter that is not saved would select now.",
});

/** The fields that a run and a preview share. */
function addResultFields<Result extends LiveResult>(
  type: ReturnType<typeof builder.objectRef<Result>>,
  sourceFor: (result: Result) => Source,
): void {
  builder.objectFields(type, (t) => ({
    window: t.field({ type: WindowType, resolve: ({ window }) => window }),
    count: t.field({ type: "SafeInt", resolve: countOf }),
    dataEndsAt: t.field({
      type: "DateTime",
      nullable: true,
      description: DATA_ENDS_MEANING,
      resolve: async (run) => (await run.tally()).dataEndsAt,
    }),
    summary: t.field({
      type: SummaryResult,
      description: SUMMARY_MEANING,
      args: { of: t.arg({ type: SummaryInputType }) },
      resolve: (result, { of }, { services, work }) =>
        work(() => services.filters.summary(result, of)),
    }),
    warnings: t.field({
      type: [WarningType],
      description: "About data that ends early, its conditions, and the values that they met.",
      resolve: async (run) => (await run.tally()).warnings,
    }),
    records: t.field({
      type: DataRecordConnection,
      description:
        'By time, then key. A cursor carries the window, so later pages of `at: "now"` stay in it.',
      args: { ...pageArgs(t), sameVersion: t.arg.boolean({ description: SAME_VERSION }) },
      resolve: (run, args, context, info) =>
        connectView(context, args, info, sourceFor(run), () => countOf(run)),
    }),
  }));
}

addResultFields(LiveRunType, sourceOf);
addResultFields(FilterPreviewType, (view) => ({ name: "preview", view, isLive: true }));

const FilterPreviewResult = orHeld("FilterPreviewResult", FilterPreviewType);
const LiveRunResult = orHeld("LiveRunResult", LiveRunType);

builder.queryField("runFilter", (t) =>
  t.field({
    type: LiveRunResult,
    description: "Resolves the filter's window against `at`, and selects the records in it.",
    args: {
      name: t.arg.string({ required: true }),
      at: t.arg.string({ description: "`now` or an instant. Held when missing." }),
      dataAt: t.arg({
        type: "DateTime",
        description:
          "Reads the records as they were then. It needs the collection's `keepHistory`.",
      }),
    },
    resolve: (_, { name, ...times }, { services, caller }) =>
      services.filters.runFilter(caller, name, times),
  }),
);

builder.queryField("previewFilter", (t) =>
  t.field({
    type: FilterPreviewResult,
    description: "Runs a filter without saving it.",
    args: {
      input: t.arg({ type: FilterInputType, required: true }),
      at: t.arg.string({ description: "`now` or an instant. Held when missing." }),
    },
    resolve: (_, { input, at }, { services, caller }) =>
      services.filters.previewFilter(caller, input, at),
  }),
);
