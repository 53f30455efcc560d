// What each attempt of a command or task printed, and a command's exit code. A log is saved
// twice a second while it grows, so any server can show it, and once more before the attempt ends.
// A server that is killed loses what was printed since the last save.
import pLimit from "p-limit";
import type { Caller } from "../../access/caller.js";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import type { Database } from "../../db/database.js";
import { type EventName, parseEventId } from "../../scheduler/event.js";
import type { TaskEvent } from "../kind.js";
import { Excerpt } from "./excerpt.js";
import { type AttemptKey, type LogRow, readColumn, saveLog } from "./store.js";

export type { AttemptKey };

const SAVE_EVERY_MS = 500;
const LOGS_PER_TRANSACTION = 32;

export type Print = (output: Buffer | string) => void;

export interface OpenLog {
  print: Print;
  /** Never rejects: a log that cannot be saved now is tried again, and the attempt's result stands. */
  end(exitCode?: number | null): Promise<void>;
}

interface Entry {
  key: EventName & { attempt: number };
  excerpt: Excerpt;
  exitCode: number | null;
}

export class AttemptLogs {
  private readonly unsaved = new Set<Entry>();
  private readonly saving = pLimit(1);
  private timer: NodeJS.Timeout | undefined;
  private isFailing = false;
  private closed = false;

  constructor(
    private readonly db: Database,
    private readonly log: Logger,
  ) {}

  /** An attempt that prints nothing and has no exit code costs no row. */
  open({ id, attempt }: TaskEvent): OpenLog {
    const event = parseEventId(this.db.installation, id);
    if (!event) throw new Error(`${id} is not an event of this database.`);
    const entry: Entry = { key: { ...event, attempt }, excerpt: new Excerpt(), exitCode: null };
    let hasPrinted = false;
    return {
      print: (output) => {
        hasPrinted = true;
        entry.excerpt.add(typeof output === "string" ? Buffer.from(output) : output);
        this.unsaved.add(entry);
        this.saveSoon();
      },
      end: async (exitCode = null) => {
        if (!hasPrinted && exitCode === null) return;
        entry.exitCode = exitCode;
        this.unsaved.add(entry);
        await this.saveAll();
      },
    };
  }

  /** Null where nothing was printed. A program may print secrets, so it takes full access. */
  async read(caller: Caller, keys: readonly AttemptKey[]): Promise<(string | null)[]> {
    if (caller.access !== "FULL") return keys.map(() => null);
    const logs = await readColumn(this.db.read, "log", keys);
    return logs.map((log) => (log ? Buffer.from(log, "base64").toString() : null));
  }

  exitCodes(keys: readonly AttemptKey[]): Promise<(number | null)[]> {
    return readColumn(this.db.read, "exit_code", keys);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.saveAll();
  }

  private saveSoon(): void {
    if (this.timer || this.closed) return;
    this.timer = setTimeout(() => {
      void this.saveAll().then(() => {
        this.timer = undefined;
        if (this.unsaved.size > 0) this.saveSoon();
      });
    }, SAVE_EVERY_MS);
  }

  /** Attempts that end together share a transaction. */
  private saveAll(): Promise<void> {
    return this.saving(async () => {
      const entries = [...this.unsaved];
      this.unsaved.clear();
      try {
        while (entries.length > 0) {
          const rows = entries.slice(0, LOGS_PER_TRANSACTION).map(rowOf);
          await this.db.write(
            async (tx) => {
              for (const row of rows) await saveLog(tx, row);
            },
            { byIndex: true },
          );
          entries.splice(0, rows.length);
          this.isFailing = false;
        }
      } catch (error) {
        const fields = { error: messageOf(error) };
        if (!this.isFailing) this.log.error(fields, "Saving logs failed and will try again");
        this.isFailing = true;
        for (const entry of entries) this.unsaved.add(entry);
        this.saveSoon();
      }
    });
  }
}

function rowOf({ key, excerpt, exitCode }: Entry): LogRow {
  return { ...key, exit_code: exitCode, log: excerpt.stored() };
}
