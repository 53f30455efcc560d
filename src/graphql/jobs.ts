// The mutation that enqueues jobs.
import { type Enqueued, IF_EXISTS, locateInList } from "../jobs/api.js";
import { builder } from "./builder.js";
import { orHeld } from "./held.js";

const JobInputType = builder.inputType("JobInput", {
  description: "One piece of work, now or later.",
  fields: (t) => ({
    payload: t.field({ type: "JSON", description: "By default the schedule's own." }),
    at: t.field({
      type: "DateTime",
      description: "When it is due. By default now, and a time in the past runs at once.",
    }),
    key: t.string({
      description:
        "Unique in the schedule for as long as the event is kept, unless it is cancelled. The same key and payload again, with the same `at` or none, is kept.",
    }),
  }),
});

const IfExistsType = builder.enumType("IfExists", {
  description:
    "For a key that a job with another payload or time has. KEEP leaves the stored job. REPLACE cancels it, unless it has begun.",
  values: IF_EXISTS,
});

const EnqueueResult = orHeld(
  "EnqueueResult",
  builder.objectRef<Enqueued>("Enqueued").implement({
    description: "What became of the jobs. Each counts once.",
    fields: (t) => ({
      added: t.exposeInt("added"),
      replaced: t.exposeInt("replaced", { description: "Took the place of a pending job." }),
      kept: t.exposeInt("kept", { description: "Gave way to the job that has their key." }),
      ids: t.exposeIDList("ids", { description: "The event of each job, in the order given." }),
    }),
  }),
);

builder.mutationField("enqueue", (t) =>
  t.field({
    type: EnqueueResult,
    description: "Adds up to 10,000 jobs to a schedule, all or nothing. Each is an event.",
    args: {
      schedule: t.arg.string({ required: true }),
      jobs: t.arg({ type: [JobInputType], required: true }),
      ifExists: t.arg({ type: IfExistsType }),
    },
    resolve: (_, { schedule, jobs, ifExists = null }, { services, caller }) =>
      services.jobs.enqueue(caller, { schedule, jobs, ifExists, tx: null, locate: locateInList }),
  }),
);
