import { accessSync, constants, createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { codeOf, SetupError } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { listFolder } from "../processes.js";

/** The absolute path of each executable file in the folder, by file name. */
export async function findCommands(
  folder: string | undefined,
  log: Logger,
): Promise<Map<string, string>> {
  const commands = new Map<string, string>();
  if (folder === undefined) return commands;
  if (process.platform === "win32") {
    throw new SetupError("Commands need /bin/sh and process groups, which Windows lacks.");
  }
  for (const name of listFolder(folder, "command")) {
    const file = resolve(folder, name);
    if (name.startsWith(".") || !statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    if (!isExecutable(file)) {
      log.warn({ file }, "This file is no command, since it is not executable. Use chmod +x");
      continue;
    }
    await checkFirstLine(file);
    commands.set(name, file);
  }
  if (commands.size === 0) log.warn({ folder }, "The commands folder has no executable file");
  return commands;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** An editor's line ends or byte order mark break the `#!` line, and the system says only "not found". */
async function checkFirstLine(file: string): Promise<void> {
  const start = await text(createReadStream(file, { end: 255, encoding: "utf8" })).catch(
    (error: unknown) => {
      // A compiled program may be executable without being readable.
      if (codeOf(error) === "EACCES") return "";
      throw error;
    },
  );
  if (start.startsWith("\uFEFF#!")) {
    throw new SetupError(`The command ${file} starts with a byte order mark. Save it without one.`);
  }
  if (/^#![^\n]*\r\n/.test(start)) {
    throw new SetupError(`The command ${file} has Windows line ends (CRLF). Save it with LF.`);
  }
}
