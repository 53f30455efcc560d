import { type Selection, select } from "../../filters/selection.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { PathType } from "../path.js";

const DayRecordInputType = builder.inputType("DayRecordInput", {
  description: "A record on a numbered day.",
  fields: (t) => ({ id: t.id({ required: true }), day: t.float({ required: true }) }),
});

const SelectionInputType = builder.inputType("SelectionInput", {
  fields: (t) => ({
    savedDay: t.float({ description: "The day on which the snapshot is taken." }),
    executedDay: t.float({ description: "The day on which the filter is run live." }),
    records: t.field({ type: [DayRecordInputType] }),
    days: t.float({ defaultValue: 7, description: "The window's length, with both ends." }),
  }),
});

const SelectionType = builder.objectRef<Selection>("Selection").implement({
  description: "Ids keep the order in which they were given.",
  fields: (t) => ({
    liveIds: t.exposeIDList("liveIds", { description: "In the days ending on `executedDay`." }),
    snapshotIds: t.exposeIDList("snapshotIds", {
      description: "In the days ending on `savedDay`.",
    }),
  }),
});

const SelectionResult = orHeld("SelectionResult", SelectionType);

builder.queryField("selection", (t) =>
  t.field({
    type: SelectionResult,
    description: "A saved relative filter's live and frozen results, on day indices.",
    args: {
      input: t.arg({ type: SelectionInputType, required: true }),
      path: t.arg({ type: PathType, required: true, defaultValue: "REQUIRED" }),
    },
    resolve: (_, { input, path }) => select(input, path),
  }),
);
