// How a task's output reaches the server in order, whole, and under the attempt that printed it.
//
// The child sends each write to `process.stdout` or `process.stderr` down standard output as a
// frame: a mark, then a line of JSON. Anything else on either pipe is raw output, such as that of
// a program which the task started. An empty frame on each pipe ends the attempt.
import { writeSync } from "node:fs";
import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { hideTokens } from "../../base/attempt-token.js";
import { codeOf } from "../../base/errors.js";
import { yieldEventLoop } from "../../base/slices.js";
import { stopwatch } from "../../time/clock.js";

export type Stream = "stdout" | "stderr";

/** The number of an attempt within its process, and its event's id. */
export type Author = [attempt: number, eventId: string];

export type Output =
  | { type: "frame"; stream: Stream; text: string; author: Author | null }
  | { type: "raw"; text: string }
  | { type: "end" };

const MARK = "\0duly\0";
/** Short enough for one write, so that no other writer's bytes land inside a frame. */
const FRAME_TEXT = /.{1,2000}/gsu;
const LONGEST_FRAME = 32 * 1024;
const LONGEST_LINE = 16 * 1024;
const TURN_MS = 5;
const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** In the child. Writes block, so a crash loses no line and a slow server fills no memory. */
export function frameOutput(authorNow: () => Author | null): void {
  for (const stream of ["stdout", "stderr"] as const) {
    const decoder = new StringDecoder();
    process[stream]._writev = undefined;
    process[stream]._write = (chunk: Buffer | string, encoding, done) => {
      const all = decoder.write(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
      for (const [text] of all.matchAll(FRAME_TEXT)) {
        send("stdout", { type: "frame", stream, text, author: authorNow() });
      }
      done();
    };
  }
}

/** In the child. False if the task has closed a pipe, so that the server will see no end. */
export function endOutput(): boolean {
  return send("stdout", { type: "end" }) && send("stderr", { type: "end" });
}

function send(pipe: Stream, output: Output): boolean {
  let rest = Buffer.from(`${MARK}${JSON.stringify(output)}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(DESCRIPTORS[pipe], rest));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") return false;
      // The pipe is full, so sleep for a millisecond and try again.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return true;
}

/** In the server. It yields every few milliseconds, so a task that floods its pipe slows only itself. */
export async function readOutput(
  pipe: Readable,
  listener: (output: Output) => void,
): Promise<void> {
  let unread = "";
  let turnBegan = stopwatch();
  for await (const chunk of pipe.setEncoding("utf8") as AsyncIterable<string>) {
    const text = unread + chunk;
    const end = startOfUnfinishedFrame(text);
    unread = text.slice(end);
    for (const line of text.slice(0, end).split(/(?<=\n)/)) {
      parseLine(line).forEach(listener);
      if (stopwatch() - turnBegan < TURN_MS) continue;
      await yieldEventLoop();
      turnBegan = stopwatch();
    }
  }
  parseLine(unread).forEach(listener);
}

/** A frame, or only the start of its mark, may be cut off by the end of a read. */
function startOfUnfinishedFrame(text: string): number {
  const start = text.indexOf("\0", Math.max(text.lastIndexOf("\n"), text.length - LONGEST_FRAME));
  return start === -1 ? text.length : start;
}

/** Raw output with no line end may come just before a frame. */
function parseLine(line: string): Output[] {
  const start = line.lastIndexOf(MARK);
  if (start === -1) return line === "" ? [] : [{ type: "raw", text: line }];
  try {
    const frame = JSON.parse(line.slice(start + MARK.length)) as Output;
    return [...parseLine(line.slice(0, start)), frame];
  } catch {
    return [{ type: "raw", text: line }];
  }
}

/** Joins pieces of output into lines. A very long line is split, so that it cannot fill the server's memory. */
export class Lines {
  private unfinished = "";
  private eventId: string | undefined;

  constructor(private readonly listener: (line: string, eventId: string | undefined) => void) {}

  add(text: string, eventId: string | undefined): void {
    if (eventId !== this.eventId) this.flush();
    this.eventId = eventId;
    const lines = (this.unfinished + text).split(/\r?\n/);
    this.unfinished = lines.pop() ?? "";
    for (const line of lines) if (line !== "") this.listener(hideTokens(line), eventId);
    if (this.unfinished.length > LONGEST_LINE) this.flush();
  }

  flush(): void {
    if (this.unfinished !== "") this.listener(hideTokens(this.unfinished), this.eventId);
    this.unfinished = "";
  }
}
