import type { Readable } from "node:stream";

const LONGEST_LINE = 16 * 1024;

/** Like readline, but a task that prints without a line break cannot fill the server's memory. */
export function onPrintedLine(stream: Readable | null, listener: (line: string) => void): void {
  let unfinished = "";
  const emit = (line: string): void => {
    if (line !== "") listener(line);
  };
  stream?.setEncoding("utf8");
  stream?.on("data", (chunk: string) => {
    const lines = (unfinished + chunk).split(/\r?\n/);
    unfinished = lines.pop() ?? "";
    lines.forEach(emit);
    if (unfinished.length <= LONGEST_LINE) return;
    emit(unfinished);
    unfinished = "";
  });
  stream?.on("end", () => emit(unfinished));
}
