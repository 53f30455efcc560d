// The server's side of one task process: it starts the child, sends it one request at a time, and
// collects what it prints. child.entry.ts is the other side.
import { type ChildProcess, fork } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { AttemptOutcome, AttemptContext, TaskEvent } from "../kind.js";
import { messageOf } from "../../base/errors.js";
import { type Held, taskFailed } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import { isBackedUp, keepsInfo, type Logger } from "../../base/logger.js";
import { entryScript } from "../../base/package-files.js";
import type { Print } from "../logs/attempt-logs.js";
import { killGroup, childEnvironment } from "../processes.js";
import { ResidentSizes } from "./growth.js";
import { abortedOutcome, describeError } from "./outcome.js";
import { Lines, type Output, readOutput, type Stream } from "./output.js";
import {
  type FromChild,
  OVER_MEMORY_MARK,
  type ToChild,
  type WatchdogSettings,
} from "./protocol.js";

const MIB = 1024 * 1024;
const LOAD_WITHIN_MS = 30_000;
const CHECK_WITHIN_MS = 5000;
const BEGIN_WITHIN_MS = 3000;
const ABORT_GRACE_MS = 1000;
const LAST_OUTPUT_MS = 1000;

export interface ProcessOptions {
  /** The task's name, for the log. Null discards what the process prints. */
  task: string | null;
  log: Logger;
  maxMemoryBytes: number;
}

export interface Job {
  event: TaskEvent;
  context: AttemptContext;
  /** Gets what this attempt prints. */
  print: Print;
}

type Reply =
  | Extract<FromChild, { type: "loaded" | "checked" | "finished" }>
  | { type: "died"; how: string };

export class TaskProcess {
  /** Resolves once the process is dead and its last message has been read. */
  readonly ended: Promise<void>;
  /** Resolves once the child has started or died, and after a second at the latest. */
  readonly ready: Promise<unknown>;
  /** False once it is dying, or not fit for another attempt. */
  usable = true;
  /** How long the last attempt took, by the child's own measure. */
  lastTookMs = 0;
  /** Whether the process is unusable because it still held half its memory limit after an attempt. */
  isFull = false;
  residentSizes = new ResidentSizes(0);
  /** Whether the file that it loaded last has a schema for its payload. */
  hasSchema = false;
  private readonly child: ChildProcess;
  private onReply: ((reply: Reply) => void) | null = null;
  private exited = false;
  private death: Reply | null = null;
  private causeOfDeath: string | null = null;
  private job: Job | null = null;
  /** The pipes on which the running attempt's output has not ended yet. */
  private readonly openPipes = new Set<Stream>();
  private onPipeEnd: (() => void) | null = null;
  private hasLeftovers = false;
  private readonly lines = {
    stdout: new Lines((line, event) => this.logLine("stdout", line, event)),
    stderr: new Lines((line, event) => this.logLine("stderr", line, event)),
  };
  private began = false;
  private attempts = 0;

  constructor(private readonly options: ProcessOptions) {
    this.child = startChild(options.maxMemoryBytes);
    this.child.on("message", (message: FromChild) => this.receive(message));
    this.ended = this.waitForDeath().then((how) => {
      this.death = { type: "died", how };
      this.onReply?.(this.death);
      this.onPipeEnd?.();
    });
    const message = new Promise((resolve) => this.child.once("message", resolve));
    this.ready = Promise.race([message, this.ended, sleep(1000, null, { ref: false })]);
  }

  /** Null when the file has loaded, else the reason why not. */
  async load(file: string): Promise<string | null> {
    const limit = `was still loading it after ${LOAD_WITHIN_MS / 1000} s`;
    const deadline = setTimeout(() => void this.kill(limit), LOAD_WITHIN_MS);
    const reply = await this.ask({ type: "load", file });
    clearTimeout(deadline);
    if (reply.type === "died") return `its process ${reply.how}`;
    return reply.type === "loaded" ? reply.error : null;
  }

  async checkPayload(payload: Json): Promise<Held | null> {
    const limit = `was still checking it after ${CHECK_WITHIN_MS / 1000} s`;
    const deadline = setTimeout(() => void this.kill(limit), CHECK_WITHIN_MS);
    const reply = await this.ask({ type: "check", payload });
    clearTimeout(deadline);
    if (reply.type === "checked") return reply.misfit;
    const how = reply.type === "died" ? reply.how : "gave no answer";
    return taskFailed("payload", `The payload could not be checked: the task's process ${how}.`);
  }

  /** Null when an earlier attempt had broken the process, so that this one never began. */
  async run(job: Job): Promise<AttemptOutcome | null> {
    const { signal, traceparent } = job.context;
    const isReused = this.attempts++ > 0;
    this.job = job;
    this.openPipes.add("stdout").add("stderr");
    this.began = false;
    let deadline = setTimeout(() => {
      if (isReused && !this.began) void this.kill();
    }, BEGIN_WITHIN_MS);
    const abort = (): void => {
      this.usable = false;
      this.send({ type: "abort", reason: describeError(signal.reason) });
      clearTimeout(deadline);
      deadline = setTimeout(() => void this.kill(), ABORT_GRACE_MS);
    };
    signal.addEventListener("abort", abort);
    const reply = await this.ask({
      type: "run",
      number: this.attempts,
      event: job.event,
      traceparent,
    });
    // The reply comes by another channel than the output, and may overtake it.
    while (this.usable && this.openPipes.size > 0) {
      await new Promise<void>((resolve) => (this.onPipeEnd = resolve));
    }
    signal.removeEventListener("abort", abort);
    clearTimeout(deadline);
    if (!this.usable) await this.kill();
    if (reply.type === "finished") this.finish(reply);
    this.job = null;

    const hasSucceeded = reply.type === "finished" && reply.outcome.error === null;
    if (signal.aborted && !hasSucceeded) return abortedOutcome(signal);
    if (reply.type === "finished") return reply.outcome;
    if (reply.type !== "died" || (isReused && !this.began)) return null;
    return { error: `The task's process ${reply.how}.` };
  }

  kill(cause: string | null = null): Promise<void> {
    this.usable = false;
    this.causeOfDeath ??= cause;
    if (!this.exited && this.child.pid !== undefined) killGroup(this.child.pid);
    return this.ended;
  }

  private async ask(message: ToChild): Promise<Reply> {
    const reply = await new Promise<Reply>((resolve) => {
      this.onReply = resolve;
      if (this.death) resolve(this.death);
      else this.send(message);
    });
    this.onReply = null;
    return reply;
  }

  private send(message: ToChild): void {
    // A send fails only when the process is dying, and its death is the reply.
    if (this.child.connected) this.child.send(message, () => {});
  }

  private receive(message: FromChild): void {
    const { task, log } = this.options;
    if (message.type === "began") {
      this.began = true;
    } else if (message.type === "stray") {
      const { eventId: event, error, stack } = message;
      log.error({ task, event, error, stack }, "A task failed outside of any attempt");
      this.usable = false;
      if (!this.onReply) void this.kill();
    } else if (message.type === "finished") {
      this.residentSizes.add(message.residentBytes);
      // A process that is half full is replaced, so that a later attempt does not die of earlier leaks.
      this.isFull = message.residentBytes >= this.options.maxMemoryBytes / 2;
      this.usable &&= message.reusable && !this.isFull;
      this.onReply?.(message);
    } else if (message.type === "loaded") {
      this.residentSizes = new ResidentSizes(message.residentBytes);
      this.hasSchema = message.hasSchema;
      this.onReply?.(message);
    } else if (message.type === "checked") {
      this.onReply?.(message);
    }
  }

  private finish({ stack, tookMs, hasLeftovers }: Extract<Reply, { type: "finished" }>): void {
    const { task, log } = this.options;
    this.lastTookMs = tookMs;
    this.hasLeftovers = hasLeftovers;
    if (!stack) return;
    log.warn({ task, event: this.job?.event.id, stack }, "A task threw");
    this.job?.print(`${stack}\n`);
  }

  private take(pipe: Stream, output: Output): void {
    if (output.type === "end") {
      for (const lines of Object.values(this.lines)) lines.flush();
      this.openPipes.delete(pipe);
      this.onPipeEnd?.();
    } else if (output.type === "frame") {
      const [attempt, eventId] = output.author ?? [];
      if (attempt === this.attempts) this.job?.print(output.text);
      this.lines[output.stream].add(output.text, eventId);
    } else if (pipe === "stdout" || !this.isDying(output.text)) {
      // Raw output does not say which attempt printed it. It goes into this attempt's log only if
      // no program from an earlier attempt is still running.
      const job = this.openPipes.has(pipe) && !this.hasLeftovers ? this.job : null;
      job?.print(output.text);
      this.lines[pipe].add(output.text, job?.event.id);
    }
  }

  /** Kills the process if this line says that it ran out of memory. True from then on, so that V8's dump stays out of the log. */
  private isDying(line: string): boolean {
    if (line.includes(OVER_MEMORY_MARK) || /^FATAL ERROR: .* out of memory$/m.test(line)) {
      const limit = Math.round(this.options.maxMemoryBytes / MIB);
      void this.kill(`ran out of memory: the limit is ${limit} MiB`);
    }
    return this.causeOfDeath !== null;
  }

  private logLine(stream: Stream, line: string, event: string | undefined): void {
    const { task, log } = this.options;
    if (task === null) return;
    // If the server's log leaves out `info` lines, write to the server's own output, as a
    // function's `console.log` would.
    if (keepsInfo(log)) log.info({ task, event, stream }, line);
    else if (!isBackedUp(process[stream])) process[stream].write(`${line}\n`);
  }

  private async waitForDeath(): Promise<string> {
    const { child } = this;
    const reading = (["stdout", "stderr"] as const).map(
      async (name) => child[name] && readOutput(child[name], (output) => this.take(name, output)),
    );
    const allRead = Promise.allSettled(reading);
    const how = await new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(`could not start: ${messageOf(error)}`));
      child.on("exit", (code, signal) => {
        void this.kill();
        this.exited = true;
        const ending = signal ? `was killed by ${signal}` : `exited early, with code ${code}`;
        // A grandchild that left the process group can hold the pipes open for ever.
        const deadline = setTimeout(() => setImmediate(resolve, ending), LAST_OUTPUT_MS);
        child.on("close", () => {
          clearTimeout(deadline);
          resolve(ending);
        });
      });
    });
    this.usable = false;
    child.stdout?.destroy();
    child.stderr?.destroy();
    await allRead;
    for (const lines of Object.values(this.lines)) lines.flush();
    return this.causeOfDeath ?? how;
  }
}

function startChild(maxMemoryBytes: number): ChildProcess {
  const settings: WatchdogSettings = { serverPid: process.pid, maxMemoryBytes };
  return fork(entryScript("actions/task/child"), [JSON.stringify(settings)], {
    env: childEnvironment(),
    execArgv: [
      // Below the resident limit, so that V8 collects garbage before the watchdog counts it.
      `--max-old-space-size=${Math.ceil((maxMemoryBytes / MIB) * 0.75)}`,
      "--disable-warning=MODULE_TYPELESS_PACKAGE_JSON",
    ],
    // A process group of its own: out of reach of the terminal's Ctrl-C, and killed as a whole.
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
}
