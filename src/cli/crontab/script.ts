// One job as a script that starts it as cron would, and a name for it.
import { basename } from "node:path/posix";
import { shellQuoted } from "../../base/shell.js";
import type { Cron, Job } from "./parse.js";

const DEFAULTS = { SHELL: "/bin/sh", PATH: "/usr/bin:/bin" };
/** What the script passes on from its own environment, where it is set. */
const PASSED_ON = [
  "LANG",
  "DULY_EVENT_ID",
  "DULY_SCHEDULE",
  "DULY_SCHEDULED",
  "DULY_NOMINAL",
  "DULY_ATTEMPT",
  "DULY_WINDOW_FROM",
  "DULY_WINDOW_TO",
  "TRACEPARENT",
];
const LONGEST_NAME = 40;
/** Words that come before the program that a job is about. */
const WRAPPERS =
  /^(bash|chronic|command|env|exec|flock|ionice|nice|node|nohup|perl|php[\d.]*|python[\d.]*|ruby|run-one|sh|sudo|time|timeout)$/;
/** Steps that only prepare for it. */
const PREPARATIONS = /^(\.|\[|cd|export|sleep|source|test|umask)\s/;

export function scriptOf(
  { command, input }: Job,
  variables: ReadonlyMap<string, string>,
  comments: readonly string[],
  cron: Cron,
): string {
  // No cron lets a crontab set LOGNAME, and only Debian's lets it set USER.
  const { HOME, LOGNAME: _, ...given } = Object.fromEntries(variables);
  if (cron !== "debian") delete given.USER;
  // Debian's cron halves a double backslash, which its manual does not say.
  const shellText = cron === "debian" ? command.replaceAll("\\\\", "\\") : command;
  const environment = { ...DEFAULTS, ...given };
  const words = [
    'exec /usr/bin/env -i LOGNAME="$user" USER="$user" HOME="$home"',
    ...PASSED_ON.map((name) => `\${${name}+"${name}=$${name}"}`),
    ...Object.entries(environment).map(([name, value]) => shellQuoted(`${name}=${value}`)),
    `${shellQuoted(environment.SHELL)} -c ${shellQuoted(shellText)}`,
  ].join(" \\\n  ");
  return [
    "#!/bin/sh",
    ...comments,
    "",
    "# As under cron, the job starts in the home folder, and has only these variables.",
    "user=$(id -un)",
    HOME === undefined ? 'eval "home=~$user"' : `home=${shellQuoted(HOME)}`,
    'cd "$home" || cd /',
    input === "" ? `${words} </dev/null` : `printf %s ${shellQuoted(input)} |\n  ${words}`,
    "",
  ].join("\n");
}

/** Such as `backup` for `cd /srv && nice ./backup.sh --all`. */
export function nameOf(command: string): string {
  const steps = command.split(/&&|\|\||[;|]/).map((step) => step.replace(/^[\s({]+/, ""));
  const step = steps.find((each) => !PREPARATIONS.test(each)) ?? "";
  const program = step
    .split(/[\s"']+/)
    .filter((word) => !/^[-<>]|^\d+[smhd]?$|=|\.lock(file)?$/.test(word))
    .map((word) => basename(word))
    .find((word) => word !== "" && !WRAPPERS.test(word));
  const letters = (program ?? "")
    .replace(/\.\w{1,4}$/, "")
    .toLowerCase()
    .match(/[a-z\d_]+/g);
  return letters?.join("-").slice(0, LONGEST_NAME) ?? "job";
}
