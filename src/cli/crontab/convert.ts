// Turns a crontab into schedules and scripts. Every job either becomes one of each, or is named in
// a warning. Nothing here writes a file or needs a server.
import { ambiguous, type Held, quote } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { type Warning, warning } from "../../base/warning.js";
import type { CatchUpMode, Overlap, ScheduleInput } from "../../client/index.js";
import { type Cron, type Job, type Line, parseCrontab, parseLine } from "./parse.js";
import { nameOf, scriptOf } from "./script.js";
import { isTimeField, readTimes } from "./times.js";
import { findUserColumn } from "./user-column.js";

export interface Settings {
  timeZone: string;
  catchUp: CatchUpMode;
  overlap: Overlap;
  /** The cron that ran it. Where nobody said, it is read as Debian's. */
  cron: Cron | undefined;
  /** Goes before each schedule's name. */
  prefix: string;
  /** For a system crontab, the user whose lines to convert. */
  user: string | null;
}

export interface ConvertedJob {
  line: number;
  schedule: ScheduleInput;
  command: string;
  script: string;
}

export interface Conversion {
  jobs: ConvertedJob[];
  leftOut: { line: number; text: string; reason: string }[];
  warnings: Warning[];
}

/** Cron has no time limit, and tries once. */
const AS_CRON = { maxAttempts: 1, timeout: "24d" } as const;

/** What a variable did in some cron, or seems to do, and does not do here. */
const VARIABLE_NOTES = new Map([
  [
    "MAILTO",
    "What the jobs below print, and their failures, go to the server's --notify. For mail, give that an smtp:// URL with this address.",
  ],
  [
    "CRON_TZ",
    "The lines below fire in this zone, as under cronie. Debian's cron ignores CRON_TZ: if they come from there, remove it.",
  ],
  ["TZ", "As under cron, TZ reaches the commands, and does not move their times."],
  ["RANDOM_DELAY", "This delays nothing. Give the schedules a `jitter`."],
  ["LOGNAME", "As under cron, LOGNAME is always the user's name."],
]);

export function convertCrontab(text: string, settings: Settings): Conversion | Held {
  const lines = parseCrontab(text, settings.user !== null);
  const converter = new Converter(settings);
  for (const line of lines) {
    const held = converter.checkUserColumn(line);
    if (held) return held;
    converter.read(line);
  }
  return converter.finish();
}

/** What is wrong with the word after the time fields, which is the user or begins the command. */
function problemOf({ times, user, command }: Job, wantedUser: string | null): string | null {
  const [sixthWord = ""] = (user ?? command).split(/[ \t]/);
  if (times.length === 5 && isTimeField(sixthWord)) return "It has more than five time fields.";
  if (user !== wantedUser) {
    return `It runs as ${quote(user ?? "")}, and a server runs every command as its own user. Convert it with --user, for a server of that user.`;
  }
  return null;
}

class Converter {
  private readonly result: Conversion = { jobs: [], leftOut: [], warnings: [] };
  private readonly variables = new Map<string, string>();
  private readonly commands = new Set<string>();
  /** Those since the last converted job, which go into the next one's script. */
  private readonly comments: string[] = [];
  /** The comments directly above the current line, but for lines that are commented out. */
  private description: string[] = [];

  constructor(private readonly settings: Settings) {}

  read(line: Line): void {
    if (line.kind === "comment") return this.readComment(line.text);
    if (line.kind === "variable") this.readVariable(line);
    if (line.kind === "job") this.readJob(line);
    if (line.kind === "unreadable") {
      this.leaveOut(line, "It is neither a variable, nor five time fields and a command.");
    }
    this.description = [];
  }

  /** Held where a line names a user although --system is not given. Warns where it only seems to. */
  checkUserColumn(line: Line): Held | null {
    if (line.kind !== "job" || line.user !== null) return null;
    const column = findUserColumn(line.command, this.variables.get("PATH"));
    if (column === null) return null;
    const name = quote(column.name);
    if (column.isAccount) {
      const message = `Line ${line.number} names the user ${name}, as the lines of /etc/crontab and /etc/cron.d do. For such a file, add --system. If it is a program, write its full path.`;
      return ambiguous("system", message);
    }
    const note = `${name} is no program on this machine. If it is the line's user, add --system.`;
    this.warn("USER_COLUMN", line.number, note);
    return null;
  }

  finish(): Conversion {
    const last = this.result.jobs.at(-1);
    if (last && this.comments.length > 0) last.script += `\n${this.comments.join("\n")}\n`;
    return this.result;
  }

  private readComment(text: string): void {
    this.comments.push(text);
    const words = text.replace(/^#+/, "").trim();
    const isProse = parseLine(words, 0, false).kind === "unreadable" && !/^m\s+h\s+dom/.test(words);
    this.description = isProse ? [...this.description, words] : [];
  }

  private readVariable({ number, name, value }: Line & { kind: "variable" }): void {
    this.variables.set(name, value);
    const note = VARIABLE_NOTES.get(name);
    if (note && value !== "") this.warn(name, number, `${name}: ${note}`);
  }

  private readJob(job: Line & Job): void {
    const { prefix, catchUp, overlap, cron = "debian" } = this.settings;
    const problem = problemOf(job, this.settings.user);
    if (problem) return this.leaveOut(job, problem);
    const timeZone = this.variables.get("CRON_TZ") || this.settings.timeZone;
    const times = readTimes(job.times, timeZone, cron);
    if ("problem" in times) return this.leaveOut(job, times.problem);
    if (/[^nqs]/.test(job.flags) || job.command.startsWith("-")) {
      return this.leaveOut(job, "It has an option that no cron has. They know -n, -q and -s.");
    }

    for (const note of times.notes) this.warn("LONG_STEP", job.number, note);
    this.warnOfCommand(job);
    // With -n, cron mails only a failure's output.
    const isMailed = Boolean(this.variables.get("MAILTO")) && !job.flags.includes("n");
    const command = this.freeName(nameOf(job.command));
    const description = this.description.join(" ").slice(0, LIMITS.noteCharacters).toWellFormed();
    this.result.jobs.push({
      line: job.number,
      command,
      script: scriptOf(job, this.variables, this.comments.splice(0), cron),
      schedule: {
        name: prefix + command,
        ...(description && { description }),
        cadence: times.cadence,
        catchUp,
        action: { command: { name: command, ...(isMailed && { alertOnOutput: true }) } },
        // OpenBSD's -s runs a single instance of the job at a time.
        overlap: job.flags.includes("s") ? "SKIP" : overlap,
        ...AS_CRON,
      },
    });
  }

  private warnOfCommand({ number, command, input }: Line & Job): void {
    if (/(?<![&>|<\\])&(?![&>])(\s|\)|$)/.test(command)) {
      const note = "What a command leaves running with & is stopped when the command ends.";
      this.warn("BACKGROUND", number, note);
    }
    if (input !== "" && /\+["']?$/.test(command)) {
      const note =
        "As under cron, the command ends at its first %, and the rest is its input. For a date's format, write \\%.";
      this.warn("PERCENT", number, note);
    }
    if (this.settings.cron === undefined && command.includes("\\\\")) {
      const note =
        "Its \\\\ is read as one backslash, as Debian's cron does. Other crons keep both: say which ran it, with --cron.";
      this.warn("BACKSLASH", number, note);
    }
  }

  private freeName(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.commands.has(name); number++) name = `${wanted}-${number}`;
    this.commands.add(name);
    return name;
  }

  private leaveOut({ number, text }: Line, reason: string): void {
    this.result.leftOut.push({ line: number, text, reason });
  }

  private warn(code: string, line: number, message: string): void {
    this.result.warnings.push(warning(code, null, `Line ${line}: ${message}`));
  }
}
