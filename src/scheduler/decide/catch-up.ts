// Decides what becomes of missed triggers: which are replayed, and which are skipped and why. It
// works on stretches of triggers, so a long outage costs no more than a short one.
import { type Held, missing, outOfRange } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import type { Cadence } from "../../time/cadences/cadence.js";
import type { CatchUpMode, Skip, SkipReason, Stretch, TimeRange } from "../model.js";

export interface CatchUpPolicy {
  mode: CatchUpMode;
  windowMs: number | null;
  limit: number | null;
}

export interface CatchUp {
  /** Oldest first, and all older than what replays. */
  skips: Skip[];
  replay: Stretch | null;
}

export const NEEDS_A_MODE = missing(
  "mode",
  "Under ASK, a person decides what becomes of missed triggers. Resume the schedule with a mode.",
  ["REPLAY", "FUTURE_ONLY", "LATEST"],
);

/** The triggers in `after < t <= upTo`. */
export function stretchOf(cadence: Cadence, after: number, upTo: number): Stretch | null {
  const first = upTo > after ? cadence.next(after) : null;
  if (first === null || first > upTo) return null;
  const last = cadence.next(upTo - 1) === upTo ? upTo : (cadence.previous(upTo) ?? first);
  return { first, last, count: cadence.count(after, upTo) };
}

export function* timesOf(cadence: Cadence, { first, last }: TimeRange): Generator<number> {
  for (let time: number | null = first; time !== null && time <= last; time = cadence.next(time))
    yield time;
}

/** What becomes of the missed triggers. It never lists more of them than it would replay. */
export function decideCatchUp(
  policy: CatchUpPolicy,
  cadence: Cadence,
  missed: Stretch | null,
  now: number,
): CatchUp | Held {
  if (policy.mode === "ASK") return NEEDS_A_MODE;
  if (missed === null) return { skips: [], replay: null };
  if (policy.mode === "FUTURE_ONLY")
    return { skips: [{ ...missed, reason: "FUTURE_ONLY" }], replay: null };

  const skips: Skip[] = [];
  let skippedUntil = missed.first - 1;
  const skipBefore = (time: number, reason: SkipReason): void => {
    const stretch = stretchOf(cadence, skippedUntil, Math.min(time - 1, missed.last));
    if (stretch === null) return;
    skips.push({ ...stretch, reason });
    skippedUntil = stretch.last;
  };
  if (policy.mode === "LATEST") skipBefore(missed.last, "SUPERSEDED");
  if (policy.windowMs !== null) skipBefore(now - policy.windowMs, "OUTSIDE_WINDOW");

  const inWindow = missed.count - skips.reduce((sum, skip) => sum + skip.count, 0);
  const count = Math.min(inWindow, policy.limit ?? Infinity);
  if (count > LIMITS.eventsPerReplay) return tooManyToReplay(count);
  if (count === 0) return { skips, replay: null };
  if (count < inWindow) {
    let oldestKept = missed.last;
    for (let kept = 1; kept < count; kept++)
      oldestKept = cadence.previous(oldestKept) ?? oldestKept;
    skipBefore(oldestKept, "OVER_LIMIT");
  }
  const first = skips.length === 0 ? missed.first : (cadence.next(skippedUntil) ?? missed.last);
  return { skips, replay: { first, last: missed.last, count } };
}

export function tooManyToReplay(count: number): Held {
  return outOfRange(
    "mode",
    `${grouped(count)} triggers would run, over the limit of ${grouped(LIMITS.eventsPerReplay)} for one replay. Resume with another mode, or set catchUpWindow or catchUpLimit first.`,
    ["FUTURE_ONLY", "LATEST"],
  );
}
