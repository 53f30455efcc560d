import { messageOf } from "./errors.js";
import type { Logger } from "./logger.js";

/** Longer sleeps are cut to this: timers overflow, and clocks jump. */
const LONGEST_SLEEP_MS = 3_600_000;

/** A thin timer around a `tick`, which returns how long to sleep. Two ticks never overlap. */
export class Loop {
  private cancelSleep: (() => void) | null = null;
  private ticking: Promise<void> | null = null;
  private wakeIn = Infinity;
  private failures = 0;
  private state: "new" | "running" | "stopped" = "new";

  constructor(
    private readonly name: string,
    private readonly tick: () => Promise<number>,
    private readonly log: Logger,
    private readonly limits = { longestBackOffMs: 2000 },
  ) {}

  get isFailing(): boolean {
    return this.failures > 0;
  }

  start(): void {
    this.state = "running";
    this.wake();
  }

  /** Ticks as soon as possible. A failing loop keeps to its back-off. */
  wake(): void {
    if (this.state !== "running" || this.wakeIn === 0) return;
    if (this.ticking) this.wakeIn = 0;
    else if (!this.isFailing) this.sleep(0);
  }

  async stop(): Promise<void> {
    this.state = "stopped";
    this.cancelSleep?.();
    await this.ticking;
  }

  private sleep(milliseconds: number): void {
    this.cancelSleep?.();
    this.wakeIn = Math.max(0, milliseconds);
    const run = (): void => {
      this.wakeIn = Infinity;
      this.ticking = Promise.resolve().then(() => this.run());
    };
    if (this.wakeIn === 0) {
      const immediate = setImmediate(run);
      this.cancelSleep = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(run, Math.min(milliseconds, LONGEST_SLEEP_MS));
      this.cancelSleep = () => clearTimeout(timer);
    }
  }

  private async run(): Promise<void> {
    let delay: number;
    try {
      const asked = await this.tick();
      delay = Math.min(asked, this.wakeIn);
      if (this.isFailing) this.log.info({}, `${this.name} works again`);
      this.failures = 0;
    } catch (error) {
      if (this.failures % 30 === 0)
        this.log.error({ error: messageOf(error) }, `${this.name} failed and will try again`);
      delay = Math.min(50 * 2 ** this.failures++, this.limits.longestBackOffMs);
    }
    this.ticking = null;
    if (this.state === "running") this.sleep(delay);
  }
}
