// One job as a script that starts it as cron would, and a name for it.
import { basename } from "node:path/posix";
import { shellQuoted } from "../../base/shell.js";
import type { Job } from "./parse.js";

const DEFAULTS = { SHELL: "/bin/sh", PATH: "/usr/bin:/bin" };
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
): string {
  // Cron lets a crontab set every variable but LOGNAME.
  const { HOME, LOGNAME: _, ...given } = Object.fromEntries(variables);
  const environment = { ...DEFAULTS, ...given };
  const words = [
    'exec /usr/bin/env -i LOGNAME="$user" HOME="$home" ${LANG+"LANG=$LANG"}',
    ...Object.entries(environment).map(([name, value]) => shellQuoted(`${name}=${value}`)),
    `${shellQuoted(environment.SHELL)} -c ${shellQuoted(command)}`,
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
