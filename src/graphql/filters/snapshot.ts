import type { Filter, Snapshot } from "../../filters/api.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { DeletionResult, orHeld } from "../held.js";
import { defineNode } from "../node.js";
import { WindowType } from "../time/window.js";
import { WarningType } from "../warning.js";
import { DiffResult, diffOf } from "./diff.js";
import { FilterDefinitionType, FilterType } from "./filter.js";
import { DataRecordConnection, type Source, connectView } from "./record.js";
import { SUMMARY_MEANING, SummaryInputType, SummaryResult } from "./summary.js";

export const DATA_ENDS_MEANING =
  "The time of the collection's newest record, where the data stops before the window does. Otherwise null.";

export function loadSnapshot(context: Context, id: string): Promise<Snapshot | null> {
  return context.load("snapshot", id, (ids) =>
    context.services.filters.snapshotsById(context.caller, ids),
  );
}

function loadEarlier(
  context: Context,
  position: { filterId: string; serial: number },
  limit: number,
): Promise<Snapshot[]> {
  return context.loadLists(`snapshots:${limit}`, position, limit, (positions) =>
    context.services.filters.snapshotsBefore(context.caller, positions, limit),
  );
}

async function loadFilter(context: Context, id: string): Promise<Filter> {
  const filter = await context.load("filter", id, (ids) =>
    context.services.filters.filtersById(context.caller, ids),
  );
  if (filter) return filter;
  throw new Error("A snapshot and its filter were deleted while they were being read.");
}

function sourceOf(snapshot: Snapshot): Source {
  return { name: snapshot.id, view: snapshot, isLive: false };
}

export const SnapshotType = builder.objectRef<Snapshot>("Snapshot");

SnapshotType.implement({
  description: "A frozen result. Nothing that happens later changes it.",
  fields: (t) => ({
    id: t.exposeID("id"),
    filter: t.field({
      type: FilterType,
      description: "The filter as it is now.",
      resolve: ({ filterId }, _, context) => loadFilter(context, filterId),
    }),
    definition: t.expose("definition", {
      type: FilterDefinitionType,
      description: "The filter as it was.",
    }),
    window: t.expose("window", { type: WindowType }),
    takenAt: t.expose("takenAt", { type: "DateTime" }),
    dataAt: t.expose("dataAt", {
      type: "DateTime",
      description:
        "The moment whose records it has: `takenAt`, unless an earlier one was asked for.",
    }),
    dataChangedAt: t.expose("dataChangedAt", {
      type: "DateTime",
      description:
        "The collection's last write before it was taken: tells a quiet week from a feed that stopped.",
    }),
    dataEndsAt: t.field({
      type: "DateTime",
      nullable: true,
      description: DATA_ENDS_MEANING,
      resolve: async (snapshot) => (await snapshot.tally()).dataEndsAt,
    }),
    count: t.expose("count", { type: "SafeInt" }),
    summary: t.field({
      type: SummaryResult,
      description: SUMMARY_MEANING,
      args: { of: t.arg({ type: SummaryInputType }) },
      resolve: (result, { of }, { services, work }) =>
        work(() => services.filters.summary(result, of)),
    }),
    warnings: t.field({
      type: [WarningType],
      description: "Those of the run that it froze.",
      resolve: async (snapshot) => (await snapshot.tally()).warnings,
    }),
    records: t.field({
      type: DataRecordConnection,
      description: "By time, then key.",
      args: pageArgs(t),
      resolve: (snapshot, args, context, info) =>
        connectView(context, args, info, sourceOf(snapshot), () => snapshot.count),
    }),
    previous: t.field({
      type: SnapshotType,
      nullable: true,
      description: "The same filter's snapshot that was taken last before this one.",
      resolve: async (snapshot, _, context) => (await loadEarlier(context, snapshot, 1))[0] ?? null,
    }),
    diff: t.field({
      type: DiffResult,
      description: "How it differs from another snapshot of the same collection.",
      args: { since: t.arg.id({ required: true }) },
      resolve: async (snapshot, { since }, context) =>
        diffOf(context, sourceOf(snapshot), since, await loadSnapshot(context, since)),
    }),
  }),
});

const SnapshotConnection = connectionType("Snapshot", SnapshotType, { totalCount: false });
const SnapshotResult = orHeld("SnapshotResult", SnapshotType);

builder.objectField(FilterType, "snapshots", (t) =>
  t.field({
    type: SnapshotConnection,
    description: "Newest first.",
    args: pageArgs(t),
    resolve: ({ id }, args, context) =>
      connect(args, {
        name: `${id}:snapshots`,
        key: ["number"],
        keyOf: ({ serial }: Snapshot) => [serial],
        fetch: ({ after, limit }) =>
          loadEarlier(
            context,
            { filterId: id, serial: after?.[0] ?? Number.MAX_SAFE_INTEGER },
            limit,
          ),
      }),
  }),
);

builder.queryField("snapshot", (t) =>
  t.field({
    type: SnapshotType,
    nullable: true,
    description: "The snapshot with that id.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, context) => loadSnapshot(context, id),
  }),
);

builder.mutationFields((t) => ({
  takeSnapshot: t.field({
    type: SnapshotResult,
    description: "Freezes the filter's result. `at` moves the window, and `dataAt` the records.",
    args: {
      filter: t.arg.string({ required: true }),
      at: t.arg.string({ description: "`now` or an instant. Held when missing." }),
      dataAt: t.arg({
        type: "DateTime",
        description:
          "Reads the records as they were then. It needs the collection's `keepHistory`.",
      }),
    },
    resolve: (_, { filter, ...times }, { services, caller }) =>
      services.filters.takeSnapshot(caller, filter, times),
  }),
  deleteSnapshot: t.field({
    type: DeletionResult,
    description: "Also lets go of the old versions of records that only it could see.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, { services, caller }) => services.filters.deleteSnapshot(caller, id),
  }),
}));

defineNode(SnapshotType, "snap", (id, context) => loadSnapshot(context, id));
