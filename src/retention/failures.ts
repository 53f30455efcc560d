import { grouped } from "../base/limits.js";
import { formatDuration } from "../time/duration.js";
import { type CheckJob, type Progress, runsPerReport, totalRuns } from "./protocol.js";
import { sizeInWords } from "./sizes.js";

// Each of these completes the sentence "The task …".

function whereItWas(job: CheckJob, { stage, runs }: Progress): string {
  if (stage === "loading") return "while it was loading";
  if (stage === "reading") return "while its heap snapshots were being read";
  if (stage === "snapshot") return "during a heap snapshot, which takes about nine times the heap";
  const when = runsPerReport(job.cycles) === 1 ? "in" : "in or soon after";
  return `${when} run ${grouped(runs + 1)} of ${grouped(totalRuns(job.cycles))}`;
}

export function overTimeInWords(job: CheckJob, progress: Progress): string {
  const what = `timed out after ${formatDuration(job.timeoutMs)} ${whereItWas(job, progress)}`;
  return `${what}. It hangs, or needs more time than that for so many cycles`;
}

export function overMemoryInWords(job: CheckJob, progress: Progress): string {
  return `passed the memory cap of ${sizeInWords(job.maxMemoryBytes)} ${whereItWas(job, progress)}`;
}

export function exitInWords(
  job: CheckJob,
  progress: Progress,
  status: number | null,
  signal: NodeJS.Signals | null,
): string {
  const where = whereItWas(job, progress);
  if (signal === null) return `exited with status ${status} ${where}`;
  if (signal !== "SIGABRT" && signal !== "SIGTRAP") return `was killed by ${signal} ${where}`;
  const cap = sizeInWords(job.maxMemoryBytes);
  return `was aborted (${signal}), as happens when the heap passes the memory cap of ${cap} ${where}`;
}
