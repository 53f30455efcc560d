// The heap reader's thread. It is told of each file as the child finishes it, and answers once.
import { fstatSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { type Census, handleGrowth } from "./handles/growth.js";
import { findRetainers, type Totals, totalsOf } from "./heap/growth.js";
import { Scanner } from "./heap/scanner.js";
import { readSnapshot } from "./heap/snapshot.js";
import { lineFinder } from "./heap/source-lines.js";
import { type Source, vocabularyOf } from "./heap/vocabulary.js";
import { type Walk, walkHeap } from "./heap/walk.js";
import { type CheckJob, type Measurement, type OpenHandle, SOURCE_MARK } from "./protocol.js";

export type ReaderRequest =
  | { type: "snapshot" | "sources"; fd: number }
  | { type: "handles"; open: OpenHandle[] };

const measure = workerData as CheckJob["measure"];
const totals: Totals[] = [];
const walks: Walk[] = [];
const openHandles: OpenHandle[][] = [];

function* readSources(fd: number): Iterable<Source> {
  const bytes = new Scanner(fd, 0).slice(0, fstatSync(fd).size);
  for (let from = 0, to = bytes.indexOf(0); to >= 0; from = to + 1, to = bytes.indexOf(0, from)) {
    const isRuntime = bytes.toString("utf8", from, from + 1) === SOURCE_MARK.runtime;
    const urlEnd = bytes.indexOf("\n", from);
    yield {
      url: bytes.toString("utf8", from + 1, urlEnd),
      text: bytes.toString("utf8", urlEnd + 1, to),
      isRuntime,
    };
  }
}

function growthBetween(before: Totals, after: Totals): number {
  const heap = measure === "BUFFERS" ? 0 : after.heapBytes - before.heapBytes;
  return heap + after.bufferBytes - before.bufferBytes;
}

function conclude(sourcesFd: number): Measurement {
  const [warm, settled, end] = totals as [Totals, Totals, Totals];
  const [before, after] = walks as [Walk, Walk];
  const growth = growthBetween(settled, end);
  const round = { before, after, lastOldId: warm.lastId };
  const sources = [...readSources(sourcesFd)];
  const census = (at: number): Census => [openHandles[2 * at]!, openHandles[2 * at + 1]!];
  return {
    handles: handleGrowth(census(1), census(2), lineFinder(sources)),
    bufferBytes: end.bufferBytes - settled.bufferBytes,
    heapBytes: end.heapBytes - settled.heapBytes,
    growth,
    settlingGrowth: growthBetween(warm, settled),
    retainers: growth > 0 ? findRetainers(round, measure, vocabularyOf(sources)) : [],
  };
}

parentPort!.on("message", (request: ReaderRequest) => {
  if (request.type === "handles") {
    openHandles.push(request.open);
  } else if (request.type === "sources") {
    parentPort!.postMessage(conclude(request.fd));
  } else {
    const walk = walkHeap(readSnapshot(request.fd));
    if (totals.length > 0) walks.push(walk);
    totals.push(totalsOf(walk));
  }
});
