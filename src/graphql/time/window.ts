import { isHeld, within } from "../../base/held.js";
import { WEEKDAYS } from "../../time/calendar.js";
import { WINDOW_UNITS, type WindowDefinition } from "../../time/windows/definition.js";
import { type Window, defineWindow, readAnchor, resolveWindow } from "../../time/windows/window.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";

export const WindowUnitType = builder.enumType("WindowUnit", {
  description: "Minutes and hours are elapsed time. The others are steps on the zone's calendar.",
  values: WINDOW_UNITS,
});

export const WeekdayType = builder.enumType("Weekday", {
  description: "A day of the week.",
  values: WEEKDAYS,
});

export const WindowInputType = builder.inputType("WindowInput", {
  description: "Either `last`, `unit` and `includeCurrent`, or `from` and `to` as date math.",
  fields: (t) => ({
    last: t.int({ description: "How many whole units the window covers." }),
    unit: t.field({ type: WindowUnitType }),
    includeCurrent: t.boolean({
      description: "Whether the unit that holds the anchor is one of them. Held when missing.",
    }),
    from: t.string({ description: "Such as `now-6d/d`, a date or an instant. It rounds down." }),
    to: t.string({
      description:
        "Exclusive. It rounds up to the start of the next unit, and includes a plain date.",
    }),
    timeZone: t.string({ description: "Held when missing." }),
    weekStart: t.field({ type: WeekdayType, description: "Default MONDAY." }),
    fiscalYearStartMonth: t.int({ description: "Default 1." }),
  }),
});

export const WindowDefinitionType = builder
  .objectRef<WindowDefinition>("WindowDefinition")
  .implement({
    description: "A relative window as it was written, with defaults filled in.",
    fields: (t) => ({
      last: t.exposeInt("last", { nullable: true }),
      unit: t.expose("unit", { type: WindowUnitType, nullable: true }),
      includeCurrent: t.exposeBoolean("includeCurrent", { nullable: true }),
      from: t.exposeString("from", { nullable: true }),
      to: t.exposeString("to", { nullable: true }),
      timeZone: t.exposeString("timeZone"),
      weekStart: t.expose("weekStart", { type: WeekdayType }),
      fiscalYearStartMonth: t.exposeInt("fiscalYearStartMonth"),
    }),
  });

export const WindowType = builder.objectRef<Window>("Window").implement({
  description: "A relative window, resolved: [from, to).",
  fields: (t) => ({
    anchor: t.expose("anchor", { type: "DateTime", description: "What `now` stood for." }),
    from: t.expose("from", { type: "DateTime" }),
    to: t.expose("to", { type: "DateTime" }),
    timeZone: t.exposeString("timeZone"),
  }),
});

const WindowResult = orHeld("WindowResult", WindowType);

builder.queryField("previewWindow", (t) =>
  t.field({
    type: WindowResult,
    description: "What a window covers at `at`, which is `now` or an instant. Held when missing.",
    args: { window: t.arg({ type: WindowInputType, required: true }), at: t.arg.string() },
    resolve: (_, { window, at }, { services }) => {
      const definition = defineWindow(window);
      if (isHeld(definition)) return within("window", definition);
      const anchor = readAnchor("at", at, services.clock.now());
      if (isHeld(anchor)) return anchor;
      const resolved = resolveWindow(definition, anchor);
      return isHeld(resolved) ? within("window", resolved) : resolved;
    },
  }),
);
