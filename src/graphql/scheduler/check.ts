import type { ScheduleEdit, SchedulesCheck } from "../../scheduler/api.js";
import { triggersOf } from "../../scheduler/decide/cadence.js";
import { firstTriggers } from "../../time/cadences/preview.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { WarningType } from "../warning.js";
import { definitionOf, ScheduleDefinitionType, ScheduleInputType } from "./definition.js";
import { ScheduleType } from "./refs.js";

const UPCOMING = 5;

const ScheduleEditType = builder.objectRef<ScheduleEdit>("ScheduleEdit").implement({
  description: "A schedule that a save would create or change.",
  fields: (t) => ({
    before: t.field({
      type: ScheduleDefinitionType,
      nullable: true,
      description: "Null where it would be created.",
      resolve: ({ before }) => before && definitionOf(before),
    }),
    after: t.field({
      type: ScheduleDefinitionType,
      description: "A secret that was generated here is not the one that a save will make.",
      resolve: ({ after, payload }) => ({ ...definitionOf(after), unsavedPayload: payload }),
    }),
    upcoming: t.field({
      type: ["DateTime"],
      description: `The next ${UPCOMING} triggers that would fire after the save.`,
      resolve: ({ after }, _, { services }) =>
        firstTriggers(
          triggersOf(after),
          Math.max(services.clock.now(), after.decidedUntil),
          UPCOMING,
        ),
    }),
  }),
});

const SchedulesCheckResult = orHeld(
  "SchedulesCheckResult",
  builder.objectRef<SchedulesCheck>("SchedulesCheck").implement({
    description: "What a save would do.",
    fields: (t) => ({
      edits: t.expose("edits", {
        type: [ScheduleEditType],
        description: "In the order of the inputs, without the unchanged ones.",
      }),
      ended: t.expose("ended", {
        type: [ScheduleType],
        description: "Those of the inputs that someone has ended, and that a save leaves so.",
      }),
      warnings: t.expose("warnings", {
        type: [WarningType],
        description: "Those that the save would give.",
      }),
    }),
  }),
);

builder.mutationField("checkSchedules", (t) =>
  t.field({
    type: SchedulesCheckResult,
    description:
      "What `saveSchedules` would do now, or its Held. It changes nothing, but takes the locks of a save. A read-only token may ask, and its secrets are not compared with the stored ones.",
    args: {
      inputs: t.arg({ type: [ScheduleInputType], required: true }),
      groups: t.arg.stringList({ description: "The names of groups that will be saved first." }),
      filters: t.arg.stringList({ description: "The names of filters that will be saved first." }),
      schedules: t.arg.stringList({
        description: "The names of schedules that will be saved first, for `after`.",
      }),
    },
    resolve: (_, { inputs, groups, filters, schedules }, { services, caller, work }) =>
      work(() =>
        services.schedules.checkSchedules(caller, inputs, {
          groups: groups ?? [],
          filters: filters ?? [],
          schedules: schedules ?? [],
        }),
      ),
  }),
);
