// What needs a person: the list of problems, a schedule's own with its health, and why an event waits.
import type { Problem, Standing } from "../../problems/api.js";
import type { Schedule } from "../../scheduler/model.js";
import { builder } from "../builder.js";
import { connect, connectionType, pageArgs } from "../connection.js";
import type { Context } from "../context.js";
import { HealthType } from "./enums.js";
import { EventType, loadScheduleById, ScheduleResult, ScheduleType } from "./refs.js";

const ProblemType = builder.objectRef<Problem>("Problem").implement({
  description: "Something that needs a person. A schedule has at most one of each code.",
  fields: (t) => ({
    code: t.exposeString("code", {
      description: "HELD, STALLED, FAILED, OVERDUE, BEHIND, MISSED, PAUSED or DATABASE.",
    }),
    schedule: t.field({
      type: ScheduleType,
      nullable: true,
      description: "Null for DATABASE.",
      resolve: ({ schedule_id: id }, _, context) =>
        id === null ? null : loadScheduleById(context, id),
    }),
    message: t.exposeString("message", { description: "What is wrong, why, and what to do." }),
    since: t.expose("since", { type: "DateTime", description: "When it began." }),
  }),
});

const ProblemConnection = connectionType("Problem", ProblemType, { totalCount: true });

function loadStanding({ load, services, caller }: Context, schedule: Schedule): Promise<Standing> {
  return load("problems", schedule, (schedules) => services.problems.ofEach(caller, schedules));
}

builder.objectFields(ScheduleType, (t) => ({
  problems: t.field({
    type: [ProblemType],
    description: "Oldest first.",
    resolve: async (schedule, _, context) => (await loadStanding(context, schedule)).problems,
  }),
  health: t.field({
    type: HealthType,
    description: "How it is doing now, whatever its state.",
    resolve: async (schedule, _, context) => (await loadStanding(context, schedule)).health,
  }),
  healthInWords: t.string({
    nullable: true,
    description: "Why, in a sentence, unless it is OK.",
    resolve: async (schedule, _, context) => (await loadStanding(context, schedule)).inWords,
  }),
}));

builder.objectField(EventType, "waitingFor", (t) =>
  t.string({
    nullable: true,
    description:
      "Why a pending event has not begun, or what an open attempt waits for and until when. Otherwise null.",
    resolve: (event, _, { load, services, caller }) =>
      event.finished_at === null
        ? load("waitingFor", event, (events) => services.problems.waitingFor(caller, events))
        : null,
  }),
);

builder.queryField("problems", (t) =>
  t.field({
    type: ProblemConnection,
    description: "What needs a person, oldest first. All is well when it is empty.",
    args: { prefix: t.arg.string({ description: "Of the schedule's name." }), ...pageArgs(t) },
    resolve: async (_, args, { services, caller, work }) => {
      const list = await work(() => services.problems.list(caller, args.prefix));
      return connect(args, {
        name: "problems",
        key: ["number", "number", "string"],
        keyOf: ({ since, schedule_id, code }: Problem) => [since, schedule_id ?? 0, code],
        fetch: (page) => work(() => list.page(page)),
        count: async () =>
          [...(await work(() => list.countByCode())).values()].reduce((sum, n) => sum + n, 0),
      });
    },
  }),
);

builder.mutationField("dismissProblems", (t) =>
  t.field({
    type: ScheduleResult,
    description:
      "Dismisses the schedule's failed events, and ends FAILED, OVERDUE, MISSED and PAUSED. The others end only with their cause.",
    args: { schedule: t.arg.string({ required: true, description: "Its name." }) },
    resolve: (_, { schedule }, { services, caller }) => services.problems.dismiss(caller, schedule),
  }),
);
