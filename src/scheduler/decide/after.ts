// What an event waits for under `after`, or has failed for, and the words for it. `run/after.ts` is
// the condition itself.
import { quote } from "../../base/held.js";
import { cadenceOf } from "../../time/cadences/cadence.js";
import { FIRST_INSTANT, instantInWords, LAST_INSTANT } from "../../time/instant.js";
import type { Schedule } from "../model.js";
import { adjustedCadence, withoutCount } from "./cadence.js";

export const ALL_TIME = { first: FIRST_INSTANT, last: LAST_INSTANT };
const TOPIC_PREFIX = "schedule ";

/** The topic under which events wait for this schedule's triggers. */
export function topicOf(name: string): string {
  return TOPIC_PREFIX + name;
}

/** The trigger for which the event waits, or has failed. */
export function awaitedBy({
  state,
  awaits,
  awaits_at,
}: {
  state: string;
  awaits: string | null;
  awaits_at: number | null;
}): { name: string; scheduled: number } | null {
  if (state !== "WAITING" && state !== "FAILED") return null;
  if (!awaits?.startsWith(TOPIC_PREFIX) || awaits_at === null) return null;
  return { name: awaits.slice(TOPIC_PREFIX.length), scheduled: awaits_at };
}

function runInWords(name: string, scheduled: number): string {
  return `the run of ${quote(name)} for ${instantInWords(scheduled)}`;
}

export function waitFor(name: string, at: number): { topic: string; at: number; reason: string } {
  return { topic: topicOf(name), at, reason: `It waits for ${runInWords(name, at)}.` };
}

const LOSSES = {
  SKIPPED: ["was skipped", "Backfill that run"],
  FAILED: ["failed", "Retry that run"],
  CANCELLED: ["was cancelled", "Retry that run"],
};

export function failFor(
  { name, definition }: { name: string; definition: { coverFrom: number | null } },
  at: number,
  loss: keyof typeof LOSSES,
): ReturnType<typeof waitFor> & { isFinal: true } {
  const [what, remedy] = LOSSES[loss];
  const orWait = definition.coverFrom === null ? "" : ", or wait for a later one to cover it";
  const reason = `It comes after ${runInWords(name, at)}, which ${what}. ${remedy}${orWait}, and this event follows by itself.`;
  return { topic: topicOf(name), at, reason, isFinal: true };
}

/**
 * The first time, up to `upTo`, at which the leader would have run if it had not ended or become on
 * demand. From then on its last run is stale. One that only ever had a single trigger lacks none.
 */
export function firstAbsentRun(leader: Schedule, upTo: number): number | null {
  const { definition, adjustments, endedAt, decidedUntil } = leader;
  const { cadence } = definition;
  // Its earlier cadence is not kept, but the edit left its cursor at that moment.
  if (cadence.onDemand) return upTo > decidedUntil ? upTo : null;
  const triggers = adjustedCadence(cadence, adjustments);
  let absent = endedAt === null ? null : triggers.next(endedAt);
  const last = absent === null && triggers.next(upTo) === null ? triggers.previous(upTo + 1) : null;
  if (last !== null) {
    // A rule may have its end inside it, and then its last step has to tell.
    const before = triggers.previous(last);
    absent =
      cadenceOf({ ...withoutCount(cadence), end: null }).next(last) ??
      (before === null ? null : 2 * last - before);
  }
  return absent !== null && absent <= upTo ? absent : null;
}

export function failForAbsent(
  { name, definition }: Schedule,
  at: number,
): ReturnType<typeof failFor> {
  const what = definition.cadence.onDemand ? "is now on demand" : "has ended";
  const reason = `It comes after ${quote(name)}, which ${what}, and so has no run for ${instantInWords(at)}. Take it out of after, or give it triggers again, and then retry this event.`;
  return { topic: topicOf(name), at, reason, isFinal: true };
}
