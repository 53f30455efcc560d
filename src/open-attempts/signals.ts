// Stores one signal from work that runs elsewhere: its log and, if it has ended, its result.
import { Excerpt } from "../actions/logs/excerpt.js";
import { readColumn, saveLog } from "../actions/logs/store.js";
import { hideTokens } from "../base/attempt-token.js";
import type { Change } from "../scheduler/change/change.js";
import type { Schedule } from "../scheduler/model.js";
import { endOpenAttempts } from "../scheduler/run/open.js";
import { noteHeard } from "../scheduler/store/open.js";
import type { EventSummary } from "../scheduler/tables.js";

export type Signal =
  | { type: "start" | "log" }
  | {
      type: "end";
      /** Null on success. */
      error: string | null;
      /** JSON text. */
      output?: string | null;
      exitCode?: number;
    };

/** The signal is about the event's latest attempt. Its schedule must be locked. */
export async function hear(
  change: Change,
  schedule: Schedule,
  event: EventSummary,
  signal: Signal,
  log: Buffer,
): Promise<void> {
  const exitCode = signal.type === "end" ? (signal.exitCode ?? null) : null;
  if (log.length > 0 || exitCode !== null) await addToLog(change, event, log, exitCode);
  change.announceEvent(schedule, event);
  if (signal.type === "start") await noteHeard(change.tx, event, "START");
  if (signal.type !== "end") return;
  await noteHeard(change.tx, event, "END");
  const ending = { error: hideTokens(signal.error), output: hideTokens(signal.output) };
  await endOpenAttempts(change, [{ schedule, event, ending }]);
}

async function addToLog(
  { tx }: Change,
  event: EventSummary,
  text: Buffer,
  exitCode: number | null,
): Promise<void> {
  const key = { ...event, attempt: event.attempts };
  const [[stored], [storedCode = null]] = [
    await readColumn(tx, "log", [key]),
    await readColumn(tx, "exit_code", [key]),
  ];
  const earlier = Buffer.from(stored ?? "", "base64");
  const excerpt = new Excerpt();
  excerpt.add(earlier);
  // Each request's body begins a line.
  if (earlier.length > 0 && text.length > 0 && earlier.at(-1) !== 0x0a)
    excerpt.add(Buffer.from("\n"));
  excerpt.add(text);
  await saveLog(tx, { ...key, exit_code: exitCode ?? storedCode, log: excerpt.stored() });
}
