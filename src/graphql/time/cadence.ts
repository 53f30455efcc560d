import { isHeld } from "../../base/held.js";
import { type CadencePreview, previewCadence } from "../../time/cadences/preview.js";
import type { CadenceDefinition } from "../../time/cadences/cadence.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";

export const CadenceInputType = builder.inputType("CadenceInput", {
  description: "Exactly one of `every`, `cron` and `once`.",
  fields: (t) => ({
    every: t.string({
      description:
        "A duration of at least 1s, such as `90s`, `1h30m` or `PT10M`. A day is 24 hours.",
    }),
    cron: t.string({ description: "Five fields, or six with leading seconds." }),
    once: t.field({ type: "DateTime", description: "The only trigger." }),
    timeZone: t.string({
      description: "Held when missing beside `cron`. It has no effect on `every` or `once`.",
    }),
    start: t.field({
      type: "DateTime",
      description:
        "Inclusive. Also the origin that `every` counts from; without it, the Unix epoch.",
    }),
    end: t.field({ type: "DateTime", description: "Inclusive." }),
  }),
});

export const CadenceType = builder.objectRef<CadenceDefinition>("Cadence").implement({
  description: "When a schedule is due, as it was written.",
  fields: (t) => ({
    every: t.exposeString("every", { nullable: true }),
    cron: t.exposeString("cron", { nullable: true }),
    once: t.expose("once", { type: "DateTime", nullable: true }),
    timeZone: t.exposeString("timeZone", { nullable: true }),
    start: t.expose("start", { type: "DateTime", nullable: true }),
    end: t.expose("end", { type: "DateTime", nullable: true }),
  }),
});

const CadencePreviewType = builder.objectRef<CadencePreview>("CadencePreview").implement({
  description: "A cadence's coming triggers.",
  fields: (t) => ({
    times: t.expose("times", {
      type: ["DateTime"],
      description: "Fewer than were asked for, if the cadence ends.",
    }),
    inWords: t.exposeString("inWords"),
  }),
});

const CadencePreviewResult = orHeld("CadencePreviewResult", CadencePreviewType);

builder.queryField("previewCadence", (t) =>
  t.field({
    type: CadencePreviewResult,
    description: "The first triggers strictly after `after`, which defaults to now.",
    args: {
      cadence: t.arg({ type: CadenceInputType, required: true }),
      after: t.arg({ type: "DateTime" }),
      count: t.arg.int({ required: true, defaultValue: 5, description: "From 1 to 1,000." }),
    },
    resolve: (_, { cadence, after, count }, { services, countRows }) => {
      const preview = previewCadence(cadence, after ?? services.clock.now(), count);
      if (!isHeld(preview)) countRows(preview.times.length);
      return preview;
    },
  }),
);
