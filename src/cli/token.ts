// `duly token`. This file has only its flags; what it does is in operator/tokens.ts.
import type { Command } from "commander";
import { oneOf, wholeNumber } from "./flags.js";
import { serverCommand } from "./operator.js";

const tokens = () => import("./operator/tokens.js");

/** Takes commas, the flag again, or both. */
function list(typed: string, earlier: string[] = []): string[] {
  return [...earlier, ...typed.split(",").map((item) => item.trim())];
}

export function defineToken(program: Command): void {
  const token = program.command("token").description("create, list and revoke stored tokens");
  serverCommand(token, "create <name>", "print a new token's secret, this once", () =>
    tokens().then((module) => module.create),
  )
    .option("--access <access>", "full or read-only", oneOf(["FULL", "READ_ONLY"] as const))
    .option("--prefix <text>", "limit it to the names that start so, such as acme/")
    .option("--tasks <names>", "with --prefix, the tasks and commands that it may name", list)
    .option("--webhook-origins <origins>", "with --prefix, the origins that it may call", list)
    .option("--group <name>", "with --prefix, the group of every schedule that it saves")
    .option(
      "--max-schedules <number>",
      "with --prefix, the most schedules that it may have",
      wholeNumber(0, 2 ** 31 - 1),
    )
    .option("--min-interval <duration>", "with --prefix, the least time between two triggers")
    .option("--expires <instant|duration>", "such as 2027-01-01T00:00:00Z or 90d");
  serverCommand(token, "list", "list the stored tokens, without their secrets", () =>
    tokens().then((module) => module.list),
  );
  serverCommand(token, "revoke <name>", "refuse a token from now on", () =>
    tokens().then((module) => module.revoke),
  );
}
