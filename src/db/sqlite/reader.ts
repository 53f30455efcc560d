// Runs long reads of SQLite on a second thread, so that they do not block the server's.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { QueryResult } from "kysely";
import pLimit from "p-limit";
import { entryScript } from "../../base/package-files.js";
import { DatabaseUnavailable, type Statement } from "../engine.js";
import { translate } from "./connection.js";

/** A thread costs memory, so an idle one ends. */
const IDLE_MS = 30_000;

export type ReaderReply = { rows: unknown[] } | { message: string; code: string | undefined };

/** Reads on a thread of its own, one statement at a time. It sees every commit made before it. */
export class SqliteReader {
  private readonly queue = pLimit(1);
  private worker: Worker | null = null;
  private idleTimer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(private readonly file: string) {}

  run({ sql, parameters, forEach }: Statement): Promise<QueryResult<unknown>> {
    return this.queue(async () => {
      if (this.isClosed) throw new DatabaseUnavailable("The database is closed.");
      clearTimeout(this.idleTimer);
      const worker = (this.worker ??= this.startWorker());
      worker.postMessage({ sql, parameters, forEach } satisfies Statement);
      const [reply] = (await once(worker, "message")) as [ReaderReply];
      this.idleTimer = setTimeout(() => void this.queue(() => this.endWorker()), IDLE_MS).unref();
      if ("rows" in reply) return reply;
      throw translate(Object.assign(new Error(reply.message), { code: reply.code }));
    });
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.queue(() => this.endWorker());
  }

  private startWorker(): Worker {
    const options = { workerData: this.file, execArgv: [] };
    return new Worker(entryScript("db/sqlite/reader"), options).on(
      "error",
      () => (this.worker = null),
    );
  }

  private async endWorker(): Promise<void> {
    const { worker } = this;
    clearTimeout(this.idleTimer);
    this.worker = null;
    if (!worker) return;
    worker.postMessage(null);
    await once(worker, "exit").catch(() => {});
  }
}
