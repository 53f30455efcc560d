// Checks payloads against the schema of one task file. A file's code never runs in the server, so the
// check is made in a child process. It is not one of the pool's, where it would wait behind attempts.
import pLimit from "p-limit";
import { type Held, taskFailed } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import type { PoolOptions } from "./pool.js";
import { TaskProcess } from "./task-process.js";

export class PayloadChecker {
  private readonly inTurn = pLimit(1);
  private process: TaskProcess | undefined;
  private expiry: NodeJS.Timeout | undefined;

  constructor(
    private readonly file: string,
    private readonly options: PoolOptions,
  ) {}

  check(payload: Json): Promise<Held | null> {
    return this.inTurn(async () => {
      clearTimeout(this.expiry);
      if (!this.process?.usable) {
        this.process = new TaskProcess({ ...this.options, task: null });
        const problem = await this.process.load(this.file);
        if (problem !== null) {
          await this.process.kill();
          return taskFailed("payload", `The task file does not load: ${problem}`);
        }
      }
      const misfit = await this.process.checkPayload(payload);
      this.expiry = setTimeout(() => void this.close(), this.options.idleMs);
      return misfit;
    });
  }

  close(): Promise<void> {
    return this.inTurn(async () => {
      clearTimeout(this.expiry);
      await this.process?.kill();
    });
  }
}
