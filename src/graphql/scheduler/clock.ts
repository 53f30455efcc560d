import { isHeld } from "../../base/held.js";
import { ZONE_RULES } from "../../time/zone-rules.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";

const ClockType = builder.objectRef<{ now: number; manual: boolean }>("Clock").implement({
  description: "The time by which this server plans. On PostgreSQL, the database's.",
  fields: (t) => ({
    now: t.expose("now", { type: "DateTime" }),
    zoneRules: t.string({
      description:
        "The release of the IANA time zone database that this server uses, such as `2025c`.",
      resolve: () => ZONE_RULES,
    }),
    manual: t.exposeBoolean("manual", {
      description: "It stands still between calls of `advanceClock`.",
    }),
  }),
});

const ClockResult = orHeld("ClockResult", ClockType);

builder.queryField("clock", (t) =>
  t.field({
    type: ClockType,
    resolve: (_, __, { services, caller }) => services.schedules.clock(caller),
  }),
);

builder.mutationField("advanceClock", (t) =>
  t.field({
    type: ClockResult,
    description:
      "Manual clock only. Returns once all that is due has run. With `outage` it jumps, as if the server had been down.",
    args: {
      to: t.arg({ type: "DateTime", required: true }),
      outage: t.arg.boolean({ required: true, defaultValue: false }),
    },
    resolve: async (_, { to, outage }, { services, caller }) => {
      const now = await services.schedules.advanceClock(caller, to, outage);
      return isHeld(now) ? now : { now, manual: true };
    },
  }),
);
