// The dispatcher's part in a shutdown: claim no more, give the running attempts time to finish,
// and stop the rest. An attempt under `onInterrupt: FAIL` would not run again, so it is waited for
// until it ends or times out, unless the operator has said how long to wait.
import type { Logger } from "../../base/logger.js";
import { onInterruptOf, SHUTDOWN } from "../decide/retry.js";
import type { RunningAttempt } from "./attempt.js";
import type { Dispatcher } from "./dispatcher.js";

const DEFAULT_TIMEOUT_MS = 10_000;
/** How long it waits to store the attempts that it stopped. A command has five seconds to exit. */
const RELEASE_MS = 7000;
const MOST_LOGGED = 20;

export interface Shutdown {
  /** How long any attempt gets to finish. */
  timeoutMs?: number | undefined;
  /** Ends the wait early. */
  cutShort?: AbortSignal | undefined;
}

export async function drain(
  dispatcher: Dispatcher,
  { timeoutMs, cutShort = new AbortController().signal }: Shutdown,
  log: Logger,
): Promise<void> {
  const mustFinish = ({ claim }: RunningAttempt): boolean =>
    timeoutMs === undefined && onInterruptOf(claim.schedule.definition) === "FAIL";
  const idle = async (limitMs: number, signal?: AbortSignal): Promise<void> => {
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), limitMs);
    const giveUp = signal ? AbortSignal.any([signal, timeUp.signal]) : timeUp.signal;
    // `idle` rejects while the database fails, which is worth waiting out while there is something to store.
    do await dispatcher.idle(giveUp).catch(() => {});
    while (!dispatcher.isEmpty() && !giveUp.aborted);
    clearTimeout(timer);
  };

  dispatcher.isClaiming = false;
  const awaited = [...dispatcher.running].filter(mustFinish);
  if (awaited.length > 0) {
    const attempts = awaited.slice(0, MOST_LOGGED).map(({ id, claim: { schedule } }) => ({
      id,
      schedule: schedule.name,
      timeout: schedule.definition.timeout,
    }));
    log.warn(
      { count: awaited.length, attempts },
      "Waiting for attempts that would not run again (onInterrupt: FAIL). A second signal or a shutdown timeout cuts this short, and fails them",
    );
  }
  await idle(timeoutMs ?? DEFAULT_TIMEOUT_MS, cutShort);
  for (const attempt of dispatcher.running) if (!mustFinish(attempt)) attempt.stop(SHUTDOWN);
  // Each of the others is stopped by its own timeout.
  while ([...dispatcher.running].some(mustFinish) && !cutShort.aborted) await idle(1000, cutShort);
  for (const attempt of dispatcher.running) attempt.stop(SHUTDOWN);
  await idle(RELEASE_MS);
}
