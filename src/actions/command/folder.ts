// The commands that a server has: the executable files of one folder. It is listed again every few
// seconds, so that a new script needs no restart. Watching it would miss a mounted or swapped folder.
import { accessSync, constants, createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { codeOf, SetupError } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import { Loop } from "../../base/loop.js";
import { listFolder } from "../processes.js";

const LIST_EVERY_MS = 2000;

export class CommandFolder {
  /** Each command's absolute path, by its name. */
  files: ReadonlyMap<string, string> = new Map();
  private loop: Loop | null = null;
  /** What was wrong at the last listing, so that each fault is logged once. */
  private faults = new Set<string>();

  private constructor(
    private readonly folder: string | undefined,
    private readonly log: Logger,
  ) {}

  /** Without a folder there are no commands. A damaged script stops the start. */
  static async open(folder: string | undefined, log: Logger): Promise<CommandFolder> {
    if (folder === undefined) return new CommandFolder(folder, log);
    if (process.platform === "win32") {
      throw new SetupError("Commands need /bin/sh and process groups, which Windows lacks.");
    }
    const commands = new CommandFolder(resolve(folder), log);
    const [damaged] = await commands.list(folder);
    if (damaged) throw new SetupError(damaged);
    if (commands.files.size === 0)
      log.warn({ folder }, "The commands folder has no executable file");
    return commands;
  }

  get names(): string[] {
    return [...this.files.keys()];
  }

  /** While the folder cannot be read, as in the middle of a deploy, the commands stay as they were. */
  follow(onChange: () => void): void {
    const { folder, log } = this;
    if (folder === undefined) return;
    const tick = async (): Promise<number> => {
      const before = this.names.join("/");
      for (const damaged of await this.list(folder)) log.error({}, damaged);
      if (this.names.join("/") !== before) onChange();
      return LIST_EVERY_MS;
    };
    this.loop = new Loop("Listing the commands", tick, log);
    this.loop.start();
  }

  async close(): Promise<void> {
    await this.loop?.stop();
  }

  /** Returns what is wrong with each script that was found damaged for the first time. */
  private async list(folder: string): Promise<string[]> {
    const files = new Map<string, string>();
    const faults = new Set<string>();
    const damaged: string[] = [];
    for (const name of listFolder(folder, "command")) {
      const file = resolve(folder, name);
      if (name.startsWith(".") || !(await stat(file).catch(() => null))?.isFile()) continue;
      if (!isExecutable(file)) {
        if (!this.faults.has(file))
          this.log.warn(
            { file },
            "This file is no command, since it is not executable. Use chmod +x",
          );
        faults.add(file);
        continue;
      }
      const damage = this.files.has(name) ? null : await damageOf(file);
      if (damage === null) files.set(name, file);
      else {
        if (!this.faults.has(damage)) damaged.push(damage);
        faults.add(damage);
      }
    }
    [this.files, this.faults] = [files, faults];
    return damaged;
  }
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
async function damageOf(file: string): Promise<string | null> {
  const start = await text(createReadStream(file, { end: 255, encoding: "utf8" })).catch(
    (error: unknown) => {
      // A compiled program may be executable without being readable.
      if (codeOf(error) === "EACCES") return "";
      throw error;
    },
  );
  if (start.startsWith("\uFEFF#!"))
    return `The command ${file} starts with a byte order mark. Save it without one.`;
  if (/^#![^\n]*\r\n/.test(start))
    return `The command ${file} has Windows line ends (CRLF). Save it with LF.`;
  return null;
}
