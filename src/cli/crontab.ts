import type { Command } from "commander";
import { CRONS } from "./crontab/parse.js";
import type { CrontabFlags } from "./crontab/write.js";
import { catchUpMode, oneOf } from "./flags.js";
import { jsonOption } from "./output.js";

export function defineCrontab(program: Command): void {
  program
    .command("crontab")
    .description("turn a crontab into a file for apply, and a script for each line")
    .argument("<file>", "the crontab; - for standard input")
    .requiredOption("--out <folder>", "where to write duly.yaml and commands/")
    .option("--time-zone <zone>", "the zone of the machine that ran it (no default)")
    .option(
      "--catch-up <mode>",
      "for missed runs: future-only as cron does, latest, replay or ask (no default)",
      catchUpMode,
    )
    .option(
      "--overlap <mode>",
      "while a job's last run goes on: allow as cron does (the default), skip or queue",
      oneOf(["ALLOW", "SKIP", "QUEUE"] as const),
    )
    .option(
      "--cron <name>",
      "the cron that ran it: debian (the default), cronie or bsd",
      oneOf(CRONS),
    )
    .option("--system", "its lines name a user, as in /etc/crontab and /etc/cron.d")
    .option("--user <name>", "with --system, the user of the server; by default, you")
    .option("--prefix <text>", "goes before each schedule's name", "")
    .addOption(jsonOption())
    .action(async (file: string, flags: CrontabFlags) => {
      const { writeCrontab } = await import("./crontab/write.js");
      await writeCrontab(file, flags);
    });
}
