import type { Command } from "commander";
import { pendingOptions } from "./flags.js";
import { serverCommand } from "./operator.js";

export function defineApply(program: Command): void {
  const [cancelPending, keepPending] = pendingOptions();
  serverCommand(
    program,
    "apply <file>",
    "save the collections, groups, filters and schedules of a YAML or JSON file; - is standard input",
    () => import("./definitions/apply.js").then((module) => module.apply),
  )
    .option("--dry-run", "only check the file, and print what differs")
    .option("--prune <prefix>", "end the schedules under the prefix that the file lacks")
    .addOption(cancelPending)
    .addOption(keepPending);
}

export function defineDump(program: Command): void {
  serverCommand(program, "dump", "print the server's definitions as a file for apply", () =>
    import("./definitions/dump.js").then((module) => module.dump),
  ).option("--prefix <text>", "only those whose names start so");
}
