import { createRequire } from "node:module";
import type Cronstrue from "cronstrue";
import { invalid, quote } from "../../base/held.js";
import { ONLY_YEARLY_RULES } from "../zone-offsets.js";
import { type CronLine, cronFields, parseCron } from "./cron-line.js";
import { type CadenceKind, remembered } from "./kind.js";
import { cronCadence } from "./wall-clock.js";

const require = createRequire(import.meta.url);
const parseLine = remembered((text) => parseCron("cron", text));

/** The times that a cron line names on a zone's clocks. */
export const cronKind: CadenceKind<CronLine> = {
  field: "cron",
  needsTimeZone: true,
  parse: ({ cron }) => parseLine(cron ?? ""),
  triggers: (line, { timeZone }) => cronCadence(line, timeZone ?? "UTC"),
  inWords: (_, { cron, timeZone }) => `${cronInWords(cron ?? "")} (${timeZone})`,

  // With no end a line must fire under the rules that last, not only under those of the past.
  check(line, { cron, timeZone, end }) {
    if (end !== null || cronCadence(line, timeZone ?? "UTC").next(ONLY_YEARLY_RULES) !== null)
      return null;
    return invalid(
      "cron",
      `cron ${quote(cron ?? "")} can never fire: the clocks in ${timeZone} skip every time that it names. Choose another hour.`,
    );
  },
};

function cronInWords(cron: string): string {
  const cronstrue = require("cronstrue") as typeof Cronstrue;
  const fields = cronFields(cron);
  const eitherDayField = [fields.at(-3), fields.at(-1)].every((field) => !field?.startsWith("*"));
  try {
    const words = cronstrue.toString(fields.join(" "), {
      use24HourTimeFormat: true,
      logicalAndDayFields: !eitherDayField,
    });
    // Its words for seconds within the first minute of one hour.
    return words.replace(/on the hour, between (\d\d:00) and \1/, "during the minute of $1");
  } catch {
    return `On the cron line ${fields.join(" ")}`;
  }
}
