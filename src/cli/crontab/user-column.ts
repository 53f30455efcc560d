// Notices a system crontab that was given without --system. Its user column would become the first
// word of each command, and no job could run. This looks at this machine's accounts and programs.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Accounts that packages create, and that are the name of no program. */
const SERVICE_ACCOUNTS = /^(root|www-data|www|wwwrun|apache|nobody|operator)$/;
/** The shell runs these itself, so they need no file. */
const SHELL_WORDS =
  /^(\.|\[\[?|case|cd|command|eval|exec|export|for|if|set|source|test|time|trap|ulimit|umask|unset|until|while)$/;
const SYSTEM_FOLDERS = [
  "/usr/local/sbin",
  "/usr/local/bin",
  "/usr/sbin",
  "/usr/bin",
  "/sbin",
  "/bin",
];

export interface UserColumn {
  name: string;
  /** False where the word could also be a program that only the crontab's own machine has. */
  isAccount: boolean;
}

/** The command's first word, if it reads as a user before a command. `path` is the crontab's PATH. */
export function findUserColumn(command: string, path = ""): UserColumn | null {
  const [, name, next] = /^([a-z_][\w.-]*)[ \t]+(\S+)/.exec(command) ?? [];
  if (name === undefined || next === undefined) return null;
  if (SERVICE_ACCOUNTS.test(name)) return { name, isAccount: true };
  const folders = [...path.split(":").filter(Boolean), ...SYSTEM_FOLDERS];
  const canRun = (word: string): boolean =>
    SHELL_WORDS.test(word) || folders.some((folder) => existsSync(join(folder, word)));
  const beginsCommand = /^[/($]|^\.\/|^\w+=/.test(next) || canRun(next);
  if (canRun(name) || !beginsCommand) return null;
  return { name, isAccount: isAccount(name) };
}

function isAccount(name: string): boolean {
  const accounts = existsSync("/etc/passwd") ? readFileSync("/etc/passwd", "utf8") : "";
  return `\n${accounts}`.includes(`\n${name}:`);
}
