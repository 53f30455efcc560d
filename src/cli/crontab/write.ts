// `duly crontab`: reads the file, writes the folder, and says what did not come over. It needs no
// server, and overwrites nothing.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { conflict, type Held, invalid, isHeld, missing } from "../../base/held.js";
import { warning } from "../../base/warning.js";
import type { CatchUpMode, Overlap } from "../../client/index.js";
import { checkTimeZone } from "../../time/zone.js";
import { escapeVariables, toYaml } from "../definitions/format.js";
import { plural } from "../../base/words.js";
import { type OutputOptions, printHeld, printResult, printWarnings } from "../output.js";
import { printable } from "../printable.js";
import { readText } from "../read-text.js";
import { table } from "../table.js";
import { type Conversion, type ConvertedJob, convertCrontab, type Settings } from "./convert.js";
import type { Cron } from "./parse.js";

export interface CrontabFlags extends OutputOptions {
  out: string;
  timeZone?: string;
  catchUp?: CatchUpMode;
  overlap?: Overlap;
  cron?: Cron;
  system?: true;
  user?: string;
  prefix: string;
}

const MOST_MEBIBYTES = 1;
/** A crontab is private to its user, and often holds passwords. */
const SCRIPT_MODE = 0o700;

const RESTART = warning(
  "RESTART",
  null,
  "Unlike cron, a restart of Duly waits for the running jobs, and starts no other meanwhile.",
);

export async function writeCrontab(file: string, flags: CrontabFlags): Promise<void> {
  const conversion = await convert(file, flags);
  if (isHeld(conversion)) return printHeld(conversion, flags);
  const { jobs, leftOut } = conversion;
  printWarnings([
    ...conversion.warnings,
    ...leftOut.map(({ line, text, reason }) =>
      warning("LEFT_OUT", null, `Line ${line}: ${reason}\n  ${text}`),
    ),
  ]);
  const definitions = join(flags.out, "duly.yaml");
  const commands = join(flags.out, "commands");
  const refusal =
    jobs.length === 0
      ? invalid(null, `${file} has no job that can be carried over.`)
      : checkFree(definitions, commands);
  if (refusal) return printHeld(refusal, flags);

  mkdirSync(commands, { recursive: true });
  for (const { command, script } of jobs) {
    writeFileSync(join(commands, command), script, { mode: SCRIPT_MODE, flag: "wx" });
  }
  writeFileSync(definitions, definitionsOf(conversion), { flag: "wx" });

  printWarnings([RESTART]);
  const schedules = jobs.map(({ line, schedule }) => ({ line, ...schedule }));
  const warnings = [...conversion.warnings, RESTART];
  printResult({ schedules, leftOut, warnings }, flags, () => {
    const columns = [
      { title: "LINE", cell: (job: ConvertedJob) => String(job.line) },
      { title: "NAME", cell: (job: ConvertedJob) => job.schedule.name },
      {
        title: "CRON",
        cell: (job: ConvertedJob) => job.schedule.cadence.cron ?? "",
        leastWidth: 9,
      },
    ];
    const summary = `Wrote ${plural(jobs.length, "schedule")} to ${definitions}, and a script for each to ${commands}. Left out ${plural(leftOut.length, "line")}.`;
    return `${table(columns, jobs)}\n\n${summary}`;
  });
}

async function convert(file: string, flags: CrontabFlags): Promise<Conversion | Held> {
  const settings = settingsOf(flags);
  if (isHeld(settings)) return settings;
  const text = await readText(file, MOST_MEBIBYTES);
  return isHeld(text) ? text : convertCrontab(text, settings);
}

function settingsOf(flags: CrontabFlags): Settings | Held {
  const { timeZone, catchUp, overlap = "ALLOW", cron, system, user, prefix } = flags;
  const zone = checkTimeZone("--time-zone", timeZone);
  if (isHeld(zone)) return { ...zone, field: "timeZone" };
  if (catchUp === undefined) {
    return missing(
      "catchUp",
      "--catch-up is missing. Say what becomes of the runs that an outage misses: cron skips them, which is future-only.",
      ["future-only", "latest", "replay", "ask"],
    );
  }
  if (user !== undefined && !system) return invalid("user", "--user goes with --system. Add it.");
  return {
    timeZone: zone,
    catchUp,
    overlap,
    cron,
    prefix,
    user: system ? (user ?? userInfo().username) : null,
  };
}

function checkFree(definitions: string, commands: string): Held | null {
  const isUsed =
    existsSync(definitions) || (existsSync(commands) && readdirSync(commands).length > 0);
  if (!isUsed) return null;
  const message = `${dirname(definitions)} already has a duly.yaml or commands, which you may have edited. Give another --out.`;
  return conflict("out", message);
}

/** Only numbers and reasons stand for the lines that were left out, since this file is not private. */
function definitionsOf({ jobs, leftOut }: Conversion): string {
  const notes = leftOut.map(
    ({ line, reason }) => `# Left out line ${line}: ${printable(reason)}\n`,
  );
  const schedules = jobs.map(({ schedule }) => schedule);
  return notes.join("") + toYaml(escapeVariables({ schedules }));
}
