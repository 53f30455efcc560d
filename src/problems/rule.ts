// The one rule that says whether a schedule needs a person. `problems`, `health`, the alerts and the
// metrics all come from `judge`. docs/health.md has the same rule as a table.
import { grouped, plural } from "../base/words.js";
import { awaitedBy } from "../scheduler/decide/after.js";
import { AHEAD_MS, triggersOf } from "../scheduler/decide/cadence.js";
import { milliseconds } from "../scheduler/decide/durations.js";
import { type Health, isStopped, type ProblemCode, type Schedule } from "../scheduler/model.js";
import type { LapseRow } from "../scheduler/tables.js";
import { DAY, MINUTE } from "../time/calendar.js";
import { formatInstant } from "../time/instant.js";
import { excusedThrough, type Facts, MOST_COUNTED, type Unmet } from "./facts.js";
import { requirementInWords } from "./waiting.js";

export const BEHIND_AFTER_MS = 15 * MINUTE;
const FORGOTTEN_PAUSE_MS = 7 * DAY;
const LONGEST_QUOTED_ERROR = 200;
const OR_DISMISS = "or accept that with dismissProblems.";

export interface Finding {
  code: ProblemCode;
  since: number;
  /** What is wrong, and why. */
  cause: string;
  /** What a person can do about it. */
  remedy: string;
  /** It needs no alert for now: another alert covers it, or it is about to end by itself. */
  isQuiet?: boolean;
  /** Its event failed before any attempt, so the schedule's latest attempt was another event's. */
  hadNoAttempt?: boolean;
}

/** A problem, a time at which there may be one although nothing else changes, or neither. */
type Verdict = Omit<Finding, "code"> | number | null;
type Rule = (schedule: Schedule, facts: Facts, now: number) => Verdict;

/** In the order in which they decide `health`. */
const RULES: Record<ProblemCode, { rule: Rule; health: Health }> = {
  STALLED: { rule: stalled, health: "STALLED" },
  OVERDUE: { rule: overdue, health: "OVERDUE" },
  BEHIND: { rule: behind, health: "OVERDUE" },
  MISSED: { rule: missed, health: "OVERDUE" },
  FAILED: { rule: failed, health: "FAILING" },
  HELD: { rule: held, health: "OK" },
  PAUSED: { rule: paused, health: "OK" },
};
export const SCHEDULE_CODES = Object.keys(RULES) as ProblemCode[];

export interface Judgement {
  findings: Finding[];
  /** When time alone may change that. Infinity if it cannot. */
  changesAt: number;
}

export function judge(schedule: Schedule, facts: Facts, now: number): Judgement {
  const findings: Finding[] = [];
  let changesAt = Infinity;
  for (const code of SCHEDULE_CODES) {
    const verdict = RULES[code].rule(schedule, facts, now);
    if (typeof verdict === "number") changesAt = Math.min(changesAt, verdict);
    else if (verdict) {
      const since = facts.known.find((known) => known.code === code)?.since ?? verdict.since;
      findings.push({ ...verdict, code, since: Math.min(since, now) });
    }
  }
  if (isAheadOfClock(schedule, now))
    changesAt = Math.min(changesAt, schedule.decidedUntil - AHEAD_MS);
  return { findings, changesAt };
}

export function messageOf({ cause, remedy }: Finding): string {
  return `${cause}${/[.!?…]$/.test(cause) ? "" : "."} ${remedy}`;
}

export interface HealthReport {
  health: Health;
  inWords: string | null;
}

/** An attempt that failed reads FAILING while its retry is to come, though that is no problem yet. */
export function healthOf({ failure }: Schedule, findings: readonly Finding[]): HealthReport {
  const [first] = findings;
  const health = first ? RULES[first.code].health : "OK";
  if (failure && !first?.hadNoAttempt && (health === "OK" || health === "FAILING"))
    return { health: "FAILING", inWords: `Its latest attempt failed: ${firstLine(failure.error)}` };
  return { health, inWords: first && health !== "OK" ? first.cause : null };
}

export function isAheadOfClock({ state, decidedUntil }: Schedule, now: number): boolean {
  return state === "ACTIVE" && decidedUntil > now + AHEAD_MS;
}

function stalled(schedule: Schedule, { queue }: Facts, now: number): Verdict {
  if (isAheadOfClock(schedule, now)) {
    return {
      since: now,
      cause: `Its triggers are decided up to ${formatInstant(schedule.decidedUntil)}, which is ahead of the clock, so nothing fires until rewindSchedules takes it back.`,
      remedy: "Correct the clock, or rewind the schedule.",
    };
  }
  const hasWork =
    schedule.state === "ACTIVE" || (schedule.state === "ENDED" && queue.pending.length > 0);
  if (!hasWork || !queue.lacksServer) return null;
  return {
    since: now,
    cause: `No running server has ${requirementInWords(schedule)}, so its events wait.`,
    remedy: "Start a server that has it, or give the schedule another action.",
  };
}

function overdue(schedule: Schedule, facts: Facts, now: number): Verdict {
  const { definition, endedAt, decidedUntil, lastSuccessAt } = schedule;
  const within = definition.succeedWithin;
  if (within === null || endedAt !== null) return null;
  const undecided = triggerAfter(schedule, Math.max(decidedUntil, excusedThrough(schedule)));
  const [unmet] = [
    ...facts.unmet,
    ...(undecided === null ? [] : [{ scheduled: undecided, from: undecided, fate: null }]),
  ].sort((left, right) => left.from - right.from);
  if (!unmet) return null;
  const deadline = unmet.from + milliseconds(within);
  if (deadline >= now) return deadline + 1;
  const time = formatInstant(unmet.scheduled);
  const what =
    (lastSuccessAt ?? -Infinity) < unmet.scheduled
      ? `No event has succeeded within ${within} of its trigger at ${time}.`
      : `Its trigger at ${time} has had no success within ${within}.`;
  const [why, remedy] = fateInWords(schedule, unmet.fate, facts);
  return { since: deadline, cause: `${what} ${why}`, remedy: `${remedy}, ${OR_DISMISS}` };
}

function fateInWords(
  schedule: Schedule,
  fate: Unmet["fate"] | null,
  { holdUp }: Facts,
): [why: string, remedy: string] {
  switch (fate) {
    case "RUNNING":
    case "OPEN":
      return ["It is still running.", "Look at its log"];
    case "FAILED":
    case "EXPIRED":
      return [fate === "FAILED" ? "It failed for good." : "It expired.", "Run it with retryEvent"];
    case "OUTAGE":
    case "EDIT":
    case "OVERLAP":
      return [`An ${fate.toLowerCase()} skipped it.`, "Run it with backfillSchedule"];
    default:
      if (isStopped(schedule))
        return [`It is ${schedule.state.toLowerCase()}.`, "Use resumeSchedule"];
      if (fate && holdUp) return [holdUp, "Remove what holds it up"];
      return ["No server has recorded it.", "Start a server that runs events"];
  }
}

function behind(schedule: Schedule, { queue, holdUp }: Facts, now: number): Verdict {
  if (isStopped(schedule)) return null;
  const waits = queue.pending.map((event) => {
    const from = Math.max(event.due_at, schedule.resumedAt ?? -Infinity);
    // Work that a group spreads out on purpose is in time until the next round of it is due.
    const patience = event.is_job ? from : Math.min(nextRound(schedule, from), from + DAY);
    return { event, from, since: Math.max(from + BEHIND_AFTER_MS, patience) };
  });
  const [first] = waits.sort((left, right) => left.since - right.since);
  if (!first) return null;
  const { event, from, since } = first;
  if (since > now) return since;
  return {
    since,
    cause: `${event.is_job ? "A job" : "An event"} has waited to begin since ${formatInstant(from)}. ${holdUp ?? ""}`,
    remedy: "Remove what holds it up, or cancel what is no longer needed.",
    isQuiet: queue.lacksServer,
  };
}

/** A trigger that came due before a person ended the schedule still counts. */
function nextRound(schedule: Schedule, time: number): number {
  const next = triggerAfter({ ...schedule, endedAt: null }, time) ?? Infinity;
  return next <= (schedule.endedAt ?? Infinity) ? next : Infinity;
}

function missed(schedule: Schedule, { lapses, queue }: Facts): Verdict {
  const all = [...lapses.OUTAGE, ...lapses.EDIT, ...lapses.EXPIRED].sort(
    (left, right) => left.first_at - right.first_at,
  );
  const [first] = all;
  if (!first) return null;
  const alike = lapses[first.cause];
  const isSkip = first.cause !== "EXPIRED";
  const count = alike.reduce((sum, { triggers }) => sum + triggers, 0);
  const amount = `${alike.length > MOST_COUNTED ? "at least " : ""}${plural(count, isSkip ? "trigger" : "event")}`;
  const when = `${count === 1 ? "due" : "the first due"} at ${formatInstant(first.first_at)}`;
  const isPruned = first.first_at < (schedule.prunedBefore ?? -Infinity);
  const way = isSkip ? "backfillSchedule" : "retryEvent";
  const remedy =
    isPruned && (isSkip || !first.is_owed)
      ? "That history is pruned, so do the work with runSchedule, and then use dismissProblems."
      : `Run ${count === 1 ? "it" : "them"} with ${way}, ${OR_DISMISS}`;
  return {
    since: Math.min(...all.map(({ noted_at }) => noted_at)),
    cause: isSkip
      ? `An ${first.cause.toLowerCase()} skipped ${amount}, ${when}.`
      : `Its expireAfter passed, so ${amount} expired, ${when}.`,
    remedy: remedy + unlessOwed(all),
    // Under LATEST, the run that makes up for an outage follows it at once.
    isQuiet:
      (queue.isRunning || queue.pending.length > 0) &&
      all.every(({ cause, is_owed }) => cause !== "EXPIRED" && !is_owed),
  };
}

function failed(
  { failure }: Schedule,
  { lapses: { FAILED: failures }, lastFailed }: Facts,
): Verdict {
  const [latest] = failures;
  if (!latest) return null;
  const count = failures.length;
  const time = formatInstant(latest.first_at);
  const what =
    count === 1
      ? `Its event due at ${time} failed for good`
      : `${count > MOST_COUNTED ? `More than ${MOST_COUNTED}` : grouped(count)} events failed for good, the latest due at ${time}`;
  const error = (lastFailed ?? failure)?.error;
  const isRetried = count === 1 && lastFailed?.finished_at === null;
  const step = isRetried
    ? "Wait for its retry to succeed"
    : `Mend the cause and use ${lastFailed ? "retryEvent" : "runSchedule"}`;
  // The error of an event that `after` failed has its own next step, and a retry would fail again.
  const isFollower = lastFailed?.state === "FAILED" && awaitedBy(lastFailed) !== null;
  const remedy = isFollower ? "Or accept that with dismissProblems." : `${step}, ${OR_DISMISS}`;
  return {
    since: Math.min(...failures.map(({ noted_at }) => noted_at)),
    cause: error ? `${what}: ${firstLine(error)}` : `${what}.`,
    remedy: remedy + unlessOwed(failures),
    hadNoAttempt: lastFailed?.attempts === 0,
  };
}

function held({ state, hold }: Schedule, _facts: Facts, now: number): Verdict {
  if (state !== "HELD") return null;
  return {
    since: now,
    cause: hold?.message ?? "It is held.",
    remedy: "Nothing runs until resumeSchedule.",
  };
}

function paused(schedule: Schedule, { queue }: Facts, now: number): Verdict {
  const { state, pausedAt, resumesAt, nextAt, dismissedAt, note } = schedule;
  if (state !== "PAUSED" || resumesAt !== null) return null;
  const waits = queue.pending.map(({ due_at }) => Math.max(due_at, pausedAt ?? due_at));
  const from = Math.min(nextAt ?? Infinity, ...waits);
  const since = from + FORGOTTEN_PAUSE_MS;
  // A job can be added during the pause, and that marks no review.
  if (since > now) return Math.min(since, now + FORGOTTEN_PAUSE_MS);
  if (dismissedAt !== null && dismissedAt >= since) return null;
  return {
    since,
    cause: `It is paused with no end, and its work has waited since ${formatInstant(from)}.${note ? ` The note says: ${firstLine(note)}` : ""}`,
    remedy: `Use resumeSchedule or endSchedule, ${OR_DISMISS}`,
  };
}

function unlessOwed(lapses: readonly LapseRow[]): string {
  return lapses.some(({ is_owed }) => is_owed) ? "" : " A later success also ends this.";
}

/** A cadence that this server cannot work out has held its schedule, and must not stop a review. */
function triggerAfter(schedule: Schedule, time: number): number | null {
  try {
    return triggersOf(schedule).next(time);
  } catch {
    return null;
  }
}

function firstLine(text: string): string {
  const [line = ""] = text.split("\n", 1);
  return Array.from(line).slice(0, LONGEST_QUOTED_ERROR).join("");
}
