// The `catchUp` query: the decision of catch-up.ts on plain numbers, with nothing stored.
import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { checkCount, LIMITS } from "../../base/limits.js";
import type { Cadence } from "../../time/cadences/cadence.js";
import type { CatchUpMode } from "../model.js";
import { decideCatchUp, timesOf } from "./catch-up.js";

export interface CatchUpInput {
  mode?: string | null;
  triggers?: readonly number[] | null;
  pause?: number | null;
  resume?: number | null;
  interval?: number | null;
}

export interface CatchUpPlan {
  events: { scheduled: number; actual: number }[];
  skipped: number[];
}

const MODES = new Map<string, CatchUpMode>([
  ["replay", "REPLAY"],
  ["future-only", "FUTURE_ONLY"],
]);

/** The given triggers may be fractions, in any order, so the decision is made on their positions. */
const POSITIONS: Cadence = {
  next: (after) => after + 1,
  previous: (before) => before - 1,
  count: (after, upTo) => upTo - after,
};

export function dryRunCatchUp(
  input: CatchUpInput,
  path: "REQUIRED" | "FAULTY",
): CatchUpPlan | Held {
  const { triggers, pause, resume, interval } = input;
  const choices = [...MODES.keys()];
  if (input.mode == null)
    return missing("mode", "Say what should become of the missed triggers.", choices);
  const mode = MODES.get(input.mode);
  if (!mode)
    return invalid(
      "mode",
      `${quote(input.mode)} is not a mode. Use exactly "replay" or "future-only".`,
      choices,
    );
  if (triggers == null)
    return missing("triggers", "Give the list of triggers, which may be empty.");
  if (pause == null) return missing("pause", "Give the moment of the pause.");
  if (resume == null) return missing("resume", "Give the moment of the resume.");
  if (interval == null) return missing("interval", "Give the interval between triggers.");
  if (interval <= 0) return outOfRange("interval", "Give an interval above zero.");
  if (resume < pause)
    return outOfRange("resume", "The resume is before the pause. Give a later one.");
  const next = firstMultipleAfter(resume, interval);
  if (next === null)
    return outOfRange(
      "interval",
      "No next trigger can be told apart from the resume at this size. Use smaller numbers.",
    );
  const tooMany = checkCount("triggers", triggers.length, LIMITS.listItems);
  if (tooMany) return tooMany;

  const missed = triggers.filter((trigger) => pause < trigger && trigger <= resume);
  const count = missed.length;
  const policy = {
    mode: path === "FAULTY" ? "FUTURE_ONLY" : mode,
    windowMs: null,
    limit: null,
  } as const;
  const decision = decideCatchUp(
    policy,
    POSITIONS,
    count === 0 ? null : { first: 0, last: count - 1, count },
    count,
  );
  if (isHeld(decision)) return decision;
  const replayed = decision.replay ? [...timesOf(POSITIONS, decision.replay)] : [];
  return {
    events: [
      ...replayed.map((position) => ({ scheduled: missed[position] as number, actual: resume })),
      { scheduled: next, actual: next },
    ],
    skipped: decision.skips.flatMap(({ first, last }) => missed.slice(first, last + 1)),
  };
}

function firstMultipleAfter(moment: number, interval: number): number | null {
  // In binary, 0.3 / 0.1 is just under 3 and 3 * 0.1 is just over 0.3.
  const multiple = (times: number): number => {
    const product = times * interval;
    return Number.isInteger(interval) ? product : Number(product.toPrecision(15));
  };
  const whole = Math.floor(moment / interval);
  return (
    [whole, whole + 1, whole + 2]
      .map(multiple)
      .find((each) => each > moment && Number.isFinite(each)) ?? null
  );
}
