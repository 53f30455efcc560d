import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { vi } from "vitest";
import { messageOf } from "../../src/base/errors.js";
import { packageFile } from "../../src/base/package-files.js";
import { defineCrontab } from "../../src/cli/crontab.js";
import { defineApply, defineDump } from "../../src/cli/definitions.js";
import { defineOperatorCommands } from "../../src/cli/operator.js";
import { printFailure } from "../../src/cli/output.js";
import { defineToken } from "../../src/cli/token.js";
import { temporaryFolder } from "../support/process.js";

type Output = { stdout: string; stderr: string };

/**
 * Runs a command from its arguments to its output, in this process: a process for each would take
 * most of the tests' time. `onOutput` sees the output as it grows.
 */
export async function duly(args: string[], env = {}, onOutput?: (output: Output) => void) {
  const program = new Command("duly").exitOverride();
  for (const define of [
    defineOperatorCommands,
    defineToken,
    defineApply,
    defineDump,
    defineCrontab,
  ])
    define(program);
  const output = { stdout: "", stderr: "" };
  const spies = (["stdout", "stderr"] as const).map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      onOutput?.(output);
      return true;
    }),
  );
  for (const [name, value] of Object.entries<string>({ DULY_TOKEN: undefined, TZ: "UTC", ...env }))
    vi.stubEnv(name, value);
  try {
    await program
      .parseAsync(args, { from: "user" })
      .catch((error) => printFailure(messageOf(error)));
    return { status: Number(process.exitCode ?? 0), ...output };
  } finally {
    process.exitCode = undefined;
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

export function fileWith(content: string | Buffer, name = "duly.yaml") {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** A folder of executable shell scripts, by name. */
export function scriptsFolder(scripts: Record<string, string>, folder = temporaryFolder()) {
  mkdirSync(folder, { recursive: true });
  for (const [name, body] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return folder;
}

export const MAIN = `"${process.execPath}" "${packageFile("dist/cli/main.js")}"`;

export function shell(line: string, options: { cwd: string; env: object }) {
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) =>
    execFile(
      "sh",
      ["-c", line],
      { cwd: options.cwd, env: { PATH: process.env.PATH, ...options.env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}
