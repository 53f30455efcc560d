#!/usr/bin/env node
import { readFileSync } from "node:fs";
import nodeModule from "node:module";
import { Command } from "commander";
import { codeOf, messageOf } from "../base/errors.js";
import { packageFile } from "../base/package-files.js";
import { defineBackup } from "./backup.js";
import { defineCopy } from "./copy.js";
import { defineCrontab } from "./crontab.js";
import { defineApply, defineDump } from "./definitions.js";
import { defineCheck } from "./check.js";
import { defineExport } from "./export.js";
import { defineImport } from "./import.js";
import { defineNext } from "./next.js";
import { defineOperatorCommands } from "./operator.js";
import { printFailure } from "./output.js";
import { defineServe } from "./serve.js";
import { defineToken } from "./token.js";

// From Node 22 on, this spares each start the compiling of the server.
(nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();

const { version } = JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as {
  version: string;
};

const program = new Command("duly")
  .description("Recurring work that never guesses.")
  .version(version)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "duly:")) });

defineServe(program);
defineOperatorCommands(program);
defineToken(program);
defineApply(program);
defineDump(program);
defineCrontab(program);
defineImport(program);
defineExport(program);
defineBackup(program);
defineCopy(program);
defineCheck(program);
defineNext(program);

// Service managers write an unset variable as an empty one.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith("DULY_") && value === "") delete process.env[name];
}

// Beside a Service named duly, Kubernetes sets this to the Service's address, such as tcp://10.0.0.7:80.
if (/^(tcp|udp|sctp):\/\//.test(process.env.DULY_PORT ?? "")) delete process.env.DULY_PORT;

// A reader such as `head` may leave early, which is no fault.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") printFailure(`Cannot write the output: ${messageOf(error)}`);
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  printFailure(messageOf(error));
}
