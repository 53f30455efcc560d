import type { LiveRun } from "../../filters/api.js";
import { builder } from "../builder.js";
import { pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { orHeld } from "../held.js";
import { WindowType } from "../time/window.js";
import { DiffResult, diffOf } from "./diff.js";
import { FilterType } from "./filter.js";
import { DataRecordConnection, type Source, connectView } from "./record.js";
import { loadSnapshot } from "./snapshot.js";

/** `count` and `records.totalCount` share one pass over the window. */
function countOf(context: Context, run: LiveRun): Promise<number> {
  const { reader } = context.services.records;
  return context.load("runCount", run, (runs) =>
    Promise.all(runs.map((each) => reader.count(each))),
  );
}

function sourceOf(run: LiveRun): Source {
  return { name: run.filter.id, view: run, isLive: true };
}

const LiveRunType = builder.objectRef<LiveRun>("LiveRun").implement({
  description: "A filter's result on the records as they are now. Nothing of it is stored.",
  fields: (t) => ({
    filter: t.expose("filter", { type: FilterType }),
    window: t.expose("window", { type: WindowType }),
    count: t.field({ type: "SafeInt", resolve: (run, _, context) => countOf(context, run) }),
    records: t.field({
      type: DataRecordConnection,
      description:
        'By time, then key. A cursor carries the window, so later pages of `at: "now"` stay in it.',
      args: pageArgs(t),
      resolve: (run, args, context) =>
        connectView(context, args, sourceOf(run), () => countOf(context, run)),
    }),
    diff: t.field({
      type: DiffResult,
      description: "How it differs from a snapshot of the same collection.",
      args: { since: t.arg.id({ required: true }) },
      resolve: async (run, { since }, context) =>
        diffOf(context, sourceOf(run), since, await loadSnapshot(context, since)),
    }),
  }),
});

const LiveRunResult = orHeld("LiveRunResult", LiveRunType);

builder.queryField("runFilter", (t) =>
  t.field({
    type: LiveRunResult,
    description: "Resolves the filter's window against `at`, and selects the records in it.",
    args: {
      name: t.arg.string({ required: true }),
      at: t.arg.string({ description: "`now` or an instant. Held when missing." }),
    },
    resolve: (_, { name, at }, { services, caller }) =>
      services.filters.runFilter(caller, name, at),
  }),
);
