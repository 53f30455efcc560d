import type { Command } from "commander";
import type { CheckFlags } from "./check-flags.js";
import { jsonOption } from "./output.js";

export function defineCheck(program: Command): void {
  program
    .command("check")
    .summary("measure what a task file keeps in memory")
    .description(
      "Measure what a task file keeps in memory, and name what holds it. The task really runs, side effects included: twice --cycles, and ten times more. Exits with 0 within the allowance, 1 over it, and 2 when held.",
    )
    .argument("<file>", "a .js, .mjs or .ts file whose default export is the task")
    .option("--cycles <count>", "how many runs to measure (required)")
    .option(
      "--allowed-bytes <size>",
      "what those runs may keep in all, such as 0 or 4KiB (required)",
    )
    .option("--measure <measure>", "buffers or heap-and-buffers (required)")
    .option("--allowed-handles <count>", "the files, sockets, timers and such they may leave open")
    .option("--export <name>", "the function to run, if it is not the default export")
    .option("--payload <json>", "each run's event.payload")
    .option("--window <json>", "event.window, written as a schedule's window is")
    .option("--snapshot <json>", "event.snapshot: its id, count, previousId and summary")
    .option("--timeout <duration>", "the time that the whole check may take, up to 1h", "2m")
    .option("--max-memory <size>", "the memory that the task's process may use", "2GiB")
    .addOption(jsonOption())
    .action(async (file: string, flags: CheckFlags) => {
      const { checkFile } = await import("./run-check.js");
      await checkFile(file, flags);
    });
}
