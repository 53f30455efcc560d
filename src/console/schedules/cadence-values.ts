// A cadence as a form's values, and back. `cadence` holds the chosen kind; only its fields are sent.
import type {
  CadenceInput,
  ClosedDayMove,
  ClosedDaysInput,
  CronDialect,
  RepeatInput,
  RepeatUnit,
  Schedule,
} from "../../client/index.js";
import { FieldError, flatten, items, lines, text, type Values, whole } from "../lib/values.js";

export const CADENCE_KINDS = {
  every: "Interval",
  repeat: "Repeat",
  cron: "Cron line",
  cronLines: "Several lines",
  rrule: "RRULE",
  once: "Once",
  onDemand: "On demand",
};

/** Beside its own, the fields that each kind takes. */
const BOUNDS = ["start", "end", "count"];
const CALENDAR = [...BOUNDS, "timeZone", "closed"];
const FIELDS: Record<string, string[]> = {
  every: BOUNDS,
  repeat: CALENDAR,
  cron: [...CALENDAR, "dialect"],
  cronLines: [...CALENDAR, "dialect"],
  rrule: CALENDAR,
  once: [],
  onDemand: [],
} satisfies Record<keyof typeof CADENCE_KINDS, string[]>;

export function fieldsOf({ cadence = "" }: Values): string[] {
  return FIELDS[cadence] ?? BOUNDS;
}

export const NEW_CADENCE: Values = { "cadence.repeat.every": "1", "cadence.repeat.unit": "MONTH" };

export function cadenceValues(cadence: Schedule["definition"]["cadence"]): Values {
  const { repeat, closed, cronLines } = cadence;
  return {
    ...NEW_CADENCE,
    ...flatten(cadence, "cadence."),
    ...flatten(repeat, "cadence.repeat."),
    ...flatten(closed, "cadence.closed."),
    "cadence.cronLines": cronLines?.join("\n") ?? "",
    "cadence.closed.weekdays": closed?.weekdays.join(" ") ?? "",
    "cadence.closed.dates": closed?.dates.join("\n") ?? "",
  };
}

export function shownCadence(values: Values): CadenceInput {
  const read = (field: string): string | undefined => text(values, `cadence.${field}`);
  const readers: { [Field in keyof CadenceInput]-?: () => CadenceInput[Field] } = {
    every: () => read("every"),
    repeat: () => repeatInput(values),
    cron: () => read("cron"),
    cronLines: () => lines(values, "cadence.cronLines"),
    rrule: () => read("rrule"),
    once: () => read("once"),
    onDemand: () => true,
    dialect: () => text<CronDialect>(values, "cadence.dialect"),
    timeZone: () => read("timeZone"),
    start: () => read("start"),
    end: () => read("end"),
    count: () => whole(values, "cadence.count"),
    closed: () => closedInput(values),
  };
  const shown = [values.cadence, ...fieldsOf(values)];
  return Object.fromEntries(
    Object.entries(readers).flatMap(([field, reader]) =>
      shown.includes(field) ? [[field, reader()]] : [],
    ),
  );
}

function repeatInput(values: Values): RepeatInput {
  const every = whole(values, "cadence.repeat.every");
  if (every === undefined)
    throw new FieldError("cadence.repeat.every", "Give a number, such as 1.");
  return { every, unit: values["cadence.repeat.unit"] as RepeatUnit };
}

export function closedInput(values: Values): ClosedDaysInput | undefined {
  const weekdays = items(values, "cadence.closed.weekdays") as ClosedDaysInput["weekdays"] & {};
  const dates = items(values, "cadence.closed.dates");
  const knownThrough = text(values, "cadence.closed.knownThrough");
  if (weekdays.length + dates.length === 0 && !knownThrough) return undefined;
  return {
    weekdays,
    dates,
    knownThrough,
    move: text<ClosedDayMove>(values, "cadence.closed.move"),
  };
}
