// The fields that show how far a schedule has covered, and how schedules wait for each other.
import { awaitedBy } from "../../scheduler/decide/after.js";
import { coveredThrough } from "../../scheduler/decide/cover.js";
import { builder } from "../builder.js";
import { EventType, loadSchedule, ScheduleType, TriggerType } from "./refs.js";

const MOST_LISTED = 100;

builder.objectFields(ScheduleType, (t) => ({
  coveredThrough: t.field({
    type: "DateTime",
    nullable: true,
    description: "With `coverFrom`, where the next window begins. Each success moves it.",
    resolve: coveredThrough,
  }),
  followers: t.stringList({
    description: `The names of up to ${MOST_LISTED} schedules that have this one in their \`after\`.`,
    resolve: async ({ name, isFollowed }, _, { load, services, caller, countRows }) => {
      if (!isFollowed) return [];
      const names = await load("followers", name, (all) =>
        services.schedules.followers(caller, all, MOST_LISTED),
      );
      countRows(names.length);
      return names;
    },
  }),
}));

builder.objectField(EventType, "awaited", (t) =>
  t.field({
    type: TriggerType,
    nullable: true,
    description: "The trigger of a schedule in `after` that it waits for, or has failed for.",
    resolve: async (event, _, context) => {
      const awaited = awaitedBy(event);
      const leader = awaited && (await loadSchedule(context, awaited.name));
      if (!leader) return null;
      const { scheduled: from } = awaited;
      const query = { from, to: from + 1, outcome: null, order: "OLDEST_FIRST" } as const;
      const page = { after: null, limit: 1 };
      const { load, services, caller } = context;
      const [trigger] = await load(`awaited ${from}`, leader, (leaders) =>
        services.schedules.triggersOfEach(caller, leaders, query, page),
      );
      return trigger;
    },
  }),
);
