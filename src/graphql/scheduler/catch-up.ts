import { type CatchUpPlan, dryRunCatchUp } from "../../scheduler/decide/catch-up-dry-run.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { PathType } from "../path.js";

const CatchUpInputType = builder.inputType("CatchUpInput", {
  description: "Times are plain numbers. Each field is held when missing.",
  fields: (t) => ({
    mode: t.string({ description: "Exactly `replay` or `future-only`." }),
    triggers: t.floatList({ description: "Those with `pause < t <= resume` were missed." }),
    pause: t.float(),
    resume: t.float(),
    interval: t.float({
      description: "The last event is its first multiple strictly after `resume`.",
    }),
  }),
});

const PlannedEventType = builder
  .objectRef<CatchUpPlan["events"][number]>("PlannedEvent")
  .implement({
    description: "When an event was due, and when it would run.",
    fields: (t) => ({ scheduled: t.exposeFloat("scheduled"), actual: t.exposeFloat("actual") }),
  });

const CatchUpResult = orHeld(
  "CatchUpResult",
  builder.objectRef<CatchUpPlan>("CatchUpPlan").implement({
    description: "Each missed trigger is among the events or among the skipped.",
    fields: (t) => ({
      events: t.expose("events", { type: [PlannedEventType] }),
      skipped: t.exposeFloatList("skipped"),
    }),
  }),
);

builder.queryField("catchUp", (t) =>
  t.field({
    type: CatchUpResult,
    description: "What a resume would do, on plain numbers.",
    args: {
      input: t.arg({ type: CatchUpInputType, required: true }),
      path: t.arg({ type: PathType, required: true, defaultValue: "REQUIRED" }),
    },
    resolve: (_, { input, path }) => dryRunCatchUp(input, path),
  }),
);
