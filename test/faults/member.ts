import { setTimeout as sleep } from "node:timers/promises";
import { startServer, type Server } from "../support/process.js";

const SHIFT_CLOCK = new URL("shift-clock.mjs", import.meta.url).href;

/** One place in the fleet, and the `duly serve` process that holds it at the moment. */
export class Member {
  server: Server | null = null;
  /** How each process that nobody killed came to end. */
  readonly crashes: string[] = [];
  readonly freezes: { from: number; to: number }[] = [];

  constructor(
    private readonly db: string,
    private readonly clockShiftMs = 0,
    private readonly concurrency = 100,
  ) {}

  /** Tries again while the database is down, as a supervisor would. */
  async start() {
    const env = this.clockShiftMs
      ? { NODE_OPTIONS: `--import=${SHIFT_CLOCK}`, CLOCK_SHIFT_MS: String(this.clockShiftMs) }
      : {};
    const deadline = Date.now() + 60_000;
    while (!this.server) {
      try {
        const server = await startServer(["--db", this.db, `--concurrency=${this.concurrency}`], {
          env,
        });
        this.server = server;
        void server.exited.then(({ status, stderr }) => {
          const how = server.child.signalCode ?? `status ${status}`;
          if (this.server === server) this.crashes.push(`${how}: ${stderr.slice(-1000)}`);
        });
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await sleep(300);
      }
    }
  }

  async kill() {
    const { server } = this;
    this.server = null;
    await server?.stop("SIGKILL");
  }

  async freeze(milliseconds: number) {
    const { child } = this.server!;
    const from = Date.now();
    child.kill("SIGSTOP");
    await sleep(milliseconds);
    child.kill("SIGCONT");
    this.freezes.push({ from, to: Date.now() });
  }
}
