import { isHeld } from "../../base/held.js";
import {
  CLOSED_DAY_MOVES,
  CRON_DIALECTS,
  type CadenceDefinition,
  type ClosedDays,
  REPEAT_UNITS,
  type Repeat,
} from "../../time/cadences/kind.js";
import { type CadencePreview, previewCadence } from "../../time/cadences/preview.js";
import { builder } from "../builder.js";
import { orHeld } from "../held.js";
import { WarningType } from "../warning.js";
import { WeekdayType } from "./window.js";

const RepeatUnitType = builder.enumType("RepeatUnit", {
  description: "A step on the calendar of the cadence's zone. A quarter is three months.",
  values: REPEAT_UNITS,
});

const CronDialectType = builder.enumType("CronDialect", {
  description:
    "The tool that a cron line was written for. It decides which field is which, the number of Sunday, and how the two day fields combine.",
  values: CRON_DIALECTS,
});

const ClosedDayMoveType = builder.enumType("ClosedDayMove", {
  description:
    "A trigger on a closed day is no trigger (SKIP), or moves to the nearest open day before or after it, at the same local time.",
  values: CLOSED_DAY_MOVES,
});

/** What an input field and the field that reads it back both say. */
const ABOUT = {
  cronLines: "Up to 20 cron lines. A time that several of them match fires once.",
  dialect:
    "How to read `cron` or `cronLines`. Without it they are read as UNIX, with a warning where another dialect differs.",
  repeat:
    "Steps from the local date of `start`, at its local time. A month that is too short gives its last day.",
  rrule:
    "An RFC 5545 rule such as `FREQ=MONTHLY;BYDAY=-1FR`, with RFC 7529's SKIP. The local time of `start` is its DTSTART.",
  onDemand: "No triggers. The schedule runs the jobs that `enqueue` gives it.",
  count:
    "Only the first so many triggers from `start`, up to 100,000, counted after `closed` has acted. Skipped ones count.",
  closed: "Local dates on which nothing fires. Not with `every` or `once`.",
  step: "How many units there are from one trigger to the next, from 1 to 1,000.",
  unit: "What `every` counts.",
  weekdays: "The days that are closed in every week.",
  dates: "Up to 1,000 closed dates, such as `2027-12-25`. They need `knownThrough`.",
  knownThrough:
    "The last day that `dates` covers. From 60 days before it, the schedule has the warning CLOSED_DATES_END.",
  move: "What becomes of a trigger on a closed day. It has no default.",
};

const RepeatInputType = builder.inputType("RepeatInput", {
  description: "A step on the calendar.",
  fields: (t) => ({
    every: t.int({ required: true, description: ABOUT.step }),
    unit: t.field({ type: RepeatUnitType, required: true, description: ABOUT.unit }),
  }),
});

const RepeatType = builder.objectRef<Repeat>("Repeat").implement({
  description: "A step on the calendar.",
  fields: (t) => ({
    every: t.exposeInt("every", { description: ABOUT.step }),
    unit: t.expose("unit", { type: RepeatUnitType, description: ABOUT.unit }),
  }),
});

const ClosedDaysInputType = builder.inputType("ClosedDaysInput", {
  description: "Weekends, holidays and other days on which nothing fires.",
  fields: (t) => ({
    weekdays: t.field({ type: [WeekdayType], description: ABOUT.weekdays }),
    dates: t.stringList({ description: ABOUT.dates }),
    knownThrough: t.string({ description: ABOUT.knownThrough }),
    move: t.field({ type: ClosedDayMoveType, description: ABOUT.move }),
  }),
});

const ClosedDaysType = builder.objectRef<ClosedDays>("ClosedDays").implement({
  description: "Weekends, holidays and other days on which nothing fires.",
  fields: (t) => ({
    weekdays: t.expose("weekdays", { type: [WeekdayType], description: ABOUT.weekdays }),
    dates: t.exposeStringList("dates", { description: ABOUT.dates }),
    knownThrough: t.exposeString("knownThrough", {
      nullable: true,
      description: ABOUT.knownThrough,
    }),
    move: t.expose("move", { type: ClosedDayMoveType, description: ABOUT.move }),
  }),
});

export const CadenceInputType = builder.inputType("CadenceInput", {
  description:
    "Exactly one of `every`, `cron`, `cronLines`, `repeat`, `rrule`, `once` and `onDemand`.",
  fields: (t) => ({
    every: t.string({
      description:
        "A duration of at least 1s, such as `90s`, `1h30m` or `PT10M`. A day is 24 hours.",
    }),
    cron: t.string({
      description: "Five fields, or six with leading seconds, unless `dialect` says otherwise.",
    }),
    once: t.field({ type: "DateTime", description: "The only trigger." }),
    timeZone: t.string({
      description:
        "An IANA name, with no default. It has no effect on `every` or `once`; the others need it.",
    }),
    start: t.field({
      type: "DateTime",
      description:
        "Inclusive. Also the origin that `every` counts from; without it, the Unix epoch. `repeat`, `rrule` and `count` need it.",
    }),
    end: t.field({ type: "DateTime", description: "Inclusive." }),
    cronLines: t.stringList({ description: ABOUT.cronLines }),
    dialect: t.field({ type: CronDialectType, description: ABOUT.dialect }),
    repeat: t.field({ type: RepeatInputType, description: ABOUT.repeat }),
    rrule: t.string({ description: ABOUT.rrule }),
    onDemand: t.boolean({ description: ABOUT.onDemand }),
    count: t.int({ description: ABOUT.count }),
    closed: t.field({ type: ClosedDaysInputType, description: ABOUT.closed }),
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
    cronLines: t.exposeStringList("cronLines", { nullable: true, description: ABOUT.cronLines }),
    dialect: t.expose("dialect", {
      type: CronDialectType,
      nullable: true,
      description: ABOUT.dialect,
    }),
    repeat: t.expose("repeat", { type: RepeatType, nullable: true, description: ABOUT.repeat }),
    rrule: t.exposeString("rrule", { nullable: true, description: ABOUT.rrule }),
    onDemand: t.exposeBoolean("onDemand", { nullable: true, description: ABOUT.onDemand }),
    count: t.exposeInt("count", { nullable: true, description: ABOUT.count }),
    closed: t.expose("closed", { type: ClosedDaysType, nullable: true, description: ABOUT.closed }),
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
    warnings: t.expose("warnings", {
      type: [WarningType],
      description: "What is often a mistake in such a cadence. It would still be saved as written.",
    }),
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
    resolve: (_, { cadence, after, count }, { services, countRows, work }) =>
      work(() => {
        const preview = previewCadence(cadence, after ?? services.clock.now(), count);
        if (!isHeld(preview)) countRows(preview.times.length);
        return preview;
      }),
  }),
);
