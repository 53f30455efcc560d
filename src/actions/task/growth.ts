/** Roughly what it costs to start a process. A shorter wait is not worth one. */
const START_COST_MS = 100;
const MOST_STARTED_AT_ONCE = 8;

export interface Demand {
  waiting: number;
  starting: number;
  busy: number;
  /** How long this task's attempts have been taking. */
  typicalMs: number;
  /** How long ago a process last took an attempt of this task. */
  stalledMs: number;
}

/** How many more processes a task should get now. Its share at most doubles at each step. */
export function processesToAdd({ waiting, starting, busy, typicalMs, stalledMs }: Demand): number {
  if (waiting === 0 || starting > 0) return 0;
  if (busy === 0) return 1;
  const expectedWaitMs = Math.max(stalledMs, (waiting * typicalMs) / busy);
  return expectedWaitMs < START_COST_MS ? 0 : Math.min(waiting, busy, MOST_STARTED_AT_ONCE);
}
