// Reads a crontab's lines as Debian's cron, cronie and the crons of the BSDs do. It is more lenient
// only where one meaning is plain: CRLF, a last line with no line end, `NAME=` for an empty value,
// and whole names of days.

export const CRONS = ["debian", "cronie", "bsd"] as const;
export type Cron = (typeof CRONS)[number];

export type Line = { number: number; text: string } & (
  | { kind: "blank" }
  | { kind: "comment" }
  | { kind: "variable"; name: string; value: string }
  | ({ kind: "job" } & Job)
  | { kind: "unreadable" }
);

export interface Job {
  /** Five fields, or one nickname. */
  times: string[];
  /** Only in a system crontab. */
  user: string | null;
  /** The letters of the options before the command, which cronie and the BSDs have. */
  flags: string;
  /** With `\%` read as a percent sign. The crons differ on a double backslash, so it stays. */
  command: string;
  /** What the command reads on standard input. */
  input: string;
}

const VARIABLE = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s="']+))[ \t]*=[ \t]*(.*)$/s;
const VALUE = /^(?:"([^"]*)"|'([^']*)'|(?!["'])(.*))$/s;
/** A leading `-` tells cronie not to log the job. */
const TIMES = /^-?(@\w+|[\d*~][^ \t]*(?:[ \t]+[^ \t]+){4})[ \t]+([^ \t].*)$/s;
const USER = /^([^ \t]+)[ \t]+([^ \t].*)$/s;
const FLAGS = /^((?:-[a-z]+[ \t]+)*)([^ \t].*)$/s;
/** Up to the first percent sign that is not escaped. */
const COMMAND = /^((?:\\.?|[^\\%])*)(?:%(.*))?$/s;

export function parseCrontab(text: string, hasUsers: boolean): Line[] {
  return text.split(/\r\n?|\n/).map((line, index) => parseLine(line, index + 1, hasUsers));
}

export function parseLine(line: string, number: number, hasUsers: boolean): Line {
  const text = line.replace(/^[ \t]+/, "");
  if (text === "") return { number, text, kind: "blank" };
  if (text.startsWith("#")) return { number, text, kind: "comment" };
  const variable = readVariable(text);
  if (variable) return { number, text, kind: "variable", ...variable };
  const job = readJob(text, hasUsers);
  return job ? { number, text, kind: "job", ...job } : { number, text, kind: "unreadable" };
}

/** Nothing in a value is expanded, and a `#` in it starts no comment. */
function readVariable(text: string): { name: string; value: string } | null {
  const line = VARIABLE.exec(text.trimEnd());
  const value = line && VALUE.exec(line[4] as string);
  return value && { name: line.slice(1, 4).join(""), value: value.slice(1).join("") };
}

function readJob(text: string, hasUsers: boolean): Job | null {
  const [, times, afterTimes = ""] = TIMES.exec(text) ?? [];
  const [, user = null, rest] = hasUsers ? (USER.exec(afterTimes) ?? []) : ["", null, afterTimes];
  if (times === undefined || rest === undefined) return null;
  const [, flags = "", afterFlags = ""] = FLAGS.exec(rest) ?? [];
  const [, command = "", input = ""] = COMMAND.exec(afterFlags) ?? [];
  return {
    times: times.split(/[ \t]+/),
    user,
    flags: flags.replace(/[^a-z]/g, ""),
    command: command.replace(/\\./gs, (pair) => (pair === "\\%" ? "%" : pair)),
    input: withLineEnd(input.replace(/\\?%/g, (sign) => (sign === "%" ? "\n" : "%"))),
  };
}

function withLineEnd(input: string): string {
  return input === "" || input.endsWith("\n") ? input : `${input}\n`;
}
