import { isHeld } from "../base/held.js";
import { grouped } from "../base/limits.js";
import { type Progress, totalRuns, WARM_UP_RUNS } from "../retention/protocol.js";
import { runCheck } from "../retention/run-check.js";
import { reportInWords } from "../retention/words.js";
import { systemClock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";
import { type CheckFlags, readCheckFlags, spelledAsFlag } from "./check-flags.js";
import { EXIT, printHeld, printResult, printWarnings, progressLine } from "./output.js";

const MOST_PRINTED_RETAINERS = 3;

export async function checkFile(path: string, flags: CheckFlags): Promise<void> {
  const request = readCheckFlags(path, flags);
  if (isHeld(request)) return printHeld(request, flags);
  const { check, ...options } = request;
  const runs = totalRuns(check.cycles);
  const cycles = grouped(check.cycles);
  process.stderr.write(
    `Really running ${path} ${grouped(runs)} times: ${WARM_UP_RUNS} to warm up, ${cycles} to settle, ${cycles} measured.\n`,
  );

  const line = progressLine();
  const report = await runCheck(check, {
    ...options,
    clock: systemClock,
    showOutput: true,
    onProgress: (progress) => line.update(progressInWords(progress, runs)),
  }).finally(() => line.clear());
  if (isHeld(report)) return printHeld(report, flags);

  if (!report.withinAllowance) process.exitCode = EXIT.failed;
  printResult({ ...report, checkedAt: formatInstant(report.checkedAt) }, flags, () =>
    reportInWords(report, MOST_PRINTED_RETAINERS),
  );
  if (!flags.json) printWarnings(report.warnings.map(spelledAsFlag));
}

function progressInWords({ stage, runs }: Progress, total: number): string {
  if (stage === "reading") return "Reading the heap snapshots";
  const done = `${grouped(runs)} of ${grouped(total)} runs done`;
  return stage === "snapshot" ? `${done}, taking a heap snapshot` : done;
}
