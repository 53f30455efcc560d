import type { Command } from "commander";
import { type Held, invalid, isHeld, quote } from "../base/held.js";
import type { CadenceInput } from "../time/cadences/cadence.js";
import {
  CLOSED_DAY_MOVES,
  CRON_DIALECTS,
  REPEAT_UNITS,
  type Repeat,
} from "../time/cadences/kind.js";
import { WEEKDAYS } from "../time/calendar.js";
import { systemClock } from "../time/clock.js";
import { type OutputOptions, jsonOption, printHeld, printResult, printWarnings } from "./output.js";

interface NextOptions extends OutputOptions {
  timeZone?: string;
  count: string;
  after: string;
  also?: string[];
  dialect?: string;
  every?: string;
  repeat?: string;
  rrule?: string;
  start?: string;
  end?: string;
  times?: string;
  closed?: string[];
  knownThrough?: string;
  move?: string;
}

/** The flag for each of the API's fields that a message may open with. */
const FLAGS = new Map([
  ["count", "--count"],
  ["cadence.count", "--times"],
  ["cadence.timeZone", "--time-zone"],
  ["cadence.dialect", "--dialect"],
  ["cadence.start", "--start"],
  ["cadence.end", "--end"],
  ["cadence.closed.move", "--move"],
  ["cadence.closed.knownThrough", "--known-through"],
]);

export function defineNext(program: Command): void {
  program
    .command("next")
    .description("show a cadence in words, and its next triggers")
    .argument("[cron]", 'a cron line, in quotes: "0 9 * * MON-FRI"')
    .option("--time-zone <zone>", "an IANA name such as Europe/Berlin, or UTC (no default)")
    .option("--count <n>", "how many triggers to show", "5")
    .option("--after <instant>", "show those strictly after this instant", "now")
    .option("--also <cron>", "a further line; may be repeated", (line, lines?: string[]) => [
      ...(lines ?? []),
      line,
    ])
    .option("--dialect <tool>", "unix, node-cron, quartz, eventbridge or temporal")
    .option("--every <duration>", "in place of a line: elapsed time, such as 90m")
    .option("--repeat <step>", 'in place of a line: a step from --start, such as "1 month"')
    .option("--rrule <rule>", "in place of a line: an RFC 5545 rule from --start")
    .option("--start <instant>", "when the cadence begins")
    .option("--end <instant>", "when it ends")
    .option("--times <n>", "end after so many triggers from --start")
    .option(
      "--closed <days>",
      "closed weekdays and dates, such as sat,sun,2027-12-24",
      (list, days?: string[]) => [...(days ?? []), ...list.split(",").map((day) => day.trim())],
    )
    .option("--known-through <date>", "the last day that the closed dates cover")
    .option("--move <way>", "for a trigger on a closed day: skip, previous or next")
    .addOption(jsonOption())
    .showHelpAfterError('Put the line in quotes, as in: duly next "0 9 * * *" --time-zone UTC')
    .action(showNext);
}

async function showNext(
  cron: string | undefined,
  options: NextOptions,
  command: Command,
): Promise<void> {
  if ((cron ?? options.every ?? options.repeat ?? options.rrule) === undefined) {
    command.error("error: give a cron line, or one of --every, --repeat and --rrule");
  }
  const { previewCadence } = await import("../time/cadences/preview.js");
  const { formatInstant } = await import("../time/instant.js");
  const { readAnchor } = await import("../time/windows/window.js");
  const { formatWallTime } = await import("../time/zone.js");

  const now = systemClock.now();
  const instant = (flag: "start" | "end"): number | Held | undefined =>
    options[flag] === undefined ? undefined : readAnchor(flag, options[flag], now);
  const after = readAnchor("after", options.after, now);
  if (isHeld(after)) return printHeld(after, options);
  const cadence = cadenceFrom(cron, options, instant("start"), instant("end"));
  if (isHeld(cadence)) return printHeld(cadence, options);
  const preview = previewCadence(cadence, after, Number(options.count));
  if (isHeld(preview)) return printHeld(withFlag(preview), options);

  const { inWords, times, warnings, timeZone } = preview;
  const lines = times.map(
    (time) => `${formatInstant(time)}  ${formatWallTime(timeZone ?? "UTC", time)}`,
  );
  printWarnings(warnings);
  printResult({ times: times.map(formatInstant), inWords, warnings }, options, () =>
    [inWords, ...lines].join("\n"),
  );
}

function withFlag(held: Held): Held {
  const flag = FLAGS.get(held.field ?? "");
  const name = held.field?.replace(/^cadence\./, "") ?? "";
  return flag && held.message.startsWith(name)
    ? { ...held, message: flag + held.message.slice(name.length) }
    : held;
}

function cadenceFrom(
  cron: string | undefined,
  options: NextOptions,
  start: number | Held | undefined,
  end: number | Held | undefined,
): CadenceInput | Held {
  const { timeZone, every, rrule, also, times, knownThrough, closed: days = [] } = options;
  const isDate = (day: string): boolean => /^\d/.test(day);
  const weekdays = days.filter((day) => !isDate(day)).map((day) => choice("closed", day, WEEKDAYS));
  const dialect =
    options.dialect === undefined ? null : choice("dialect", options.dialect, CRON_DIALECTS);
  const move = options.move === undefined ? null : choice("move", options.move, CLOSED_DAY_MOVES);
  const repeat = options.repeat === undefined ? null : readRepeat(options.repeat);
  if (isHeld(start)) return start;
  if (isHeld(end)) return end;
  if (isHeld(dialect)) return dialect;
  if (isHeld(move)) return move;
  if (isHeld(repeat)) return repeat;
  const closed = {
    weekdays: weekdays.flatMap((day) => (isHeld(day) ? [] : day)),
    dates: days.filter(isDate),
    knownThrough,
    move,
  };
  return (
    weekdays.find(isHeld) ?? {
      ...(also ? { cronLines: [cron ?? [], also].flat() } : { cron }),
      every,
      rrule,
      repeat,
      dialect,
      timeZone,
      start,
      end,
      count: times === undefined ? null : Number(times),
      closed: days.length > 0 || move || knownThrough ? closed : null,
    }
  );
}

/** In any case, whole or by its first three letters. */
function choice<Value extends string>(
  flag: string,
  text: string,
  values: readonly Value[],
): Value | Held {
  const name = text.toUpperCase().replaceAll("-", "_");
  const found = values.find((value) => value === name || value.slice(0, 3) === name);
  return found ?? invalid(flag, `--${flag} does not take ${quote(text)}.`, values);
}

function readRepeat(text: string): Repeat | Held {
  const [, every = 1, name = ""] = /^(?:(\d+) *)?([a-z]+?)s?$/i.exec(text.trim()) ?? [];
  const unit = REPEAT_UNITS.find((each) => each === name.toUpperCase());
  if (unit) return { every: Number(every), unit };
  return invalid(
    "repeat",
    `--repeat ${quote(text)} is not a step. Write it like "1 month" or "2 weeks".`,
    REPEAT_UNITS,
  );
}
