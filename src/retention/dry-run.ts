import { type Held, isHeld } from "../base/held.js";
import { wholeNumber } from "./define.js";
import { judge, type RetentionReport } from "./report.js";

export interface RetentionInput {
  cycles?: number | null;
  bytesPerCycle?: number | null;
  allowedBytes?: number | null;
}

const MOST = { cycles: 100, bytesPerCycle: 100, allowedBytes: 10_000 };

/** Allocates a real Buffer each cycle. The FAULTY path makes the usual mistake of keeping them all. */
export function dryRunRetention(
  input: RetentionInput,
  path: "REQUIRED" | "FAULTY",
): RetentionReport | Held {
  const cycles = wholeNumber("cycles", input.cycles, MOST.cycles, "the number of cycles to run");
  if (isHeld(cycles)) return cycles;
  const size = wholeNumber(
    "bytesPerCycle",
    input.bytesPerCycle,
    MOST.bytesPerCycle,
    "the size of each cycle's Buffer",
  );
  if (isHeld(size)) return size;
  const allowedBytes = wholeNumber(
    "allowedBytes",
    input.allowedBytes,
    MOST.allowedBytes,
    "the bytes that all the cycles together may keep",
  );
  if (isHeld(allowedBytes)) return allowedBytes;

  const list: Buffer[] = [];
  for (let cycle = 0; cycle < cycles; cycle++) {
    const buffer = Buffer.alloc(size);
    if (path === "FAULTY") list.push(buffer);
  }
  const listedBytes = list.reduce((sum, buffer) => sum + buffer.length, 0);
  return {
    ...judge({ growth: listedBytes, handles: [] }, { cycles, allowedBytes }, "LISTED_BUFFERS"),
    id: null,
    task: null,
    totalRuns: null,
    checkedAt: null,
    nodeVersion: null,
    bufferBytes: null,
    heapBytes: null,
    settlingBytes: null,
    retainers: [],
  };
}
