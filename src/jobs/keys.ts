// Decides what becomes of a job whose key is taken, by a stored event or by an earlier job of the same call.
import { conflict, type Held, isHeld, quote } from "../base/held.js";
import { samePayload } from "../scheduler/decide/definition.js";
import type { Holder } from "./store.js";

export const IF_EXISTS = ["KEEP", "REPLACE"] as const;
export type IfExists = (typeof IF_EXISTS)[number];

/** A job whose input was checked. */
export interface Job {
  /** JSON text. */
  payload: string;
  scheduled: number;
  /** Whether its time was asked for, so that a job with another time is another job. */
  isTimed: boolean;
  key: string | null;
}

/** `keep` leaves the key with its holder. `take` gives it to the new job, and cancels a holder that is pending. */
export type Verdict = "keep" | "take" | Held;

export function judgeKey(job: Job, holder: Holder, ifExists: IfExists | null): Verdict {
  if (holder.state === "CANCELLED") return "take";
  const verdict = judgeDifference(job, holder, ifExists);
  const isWaiting = holder.state === "QUEUED" || holder.state === "WAITING";
  if (verdict !== "take" || (isWaiting && holder.attempts === 0)) return verdict;
  return conflict(
    "key",
    `The job with the key ${quote(job.key ?? "")} has begun, so it cannot be replaced. Use another key.`,
  );
}

function judgeDifference(
  job: Job,
  earlier: Pick<Job, "payload" | "scheduled">,
  ifExists: IfExists | null,
): Verdict {
  const hasSamePayload = samePayload(job.payload, earlier.payload);
  const hasSameTime = !job.isTimed || job.scheduled === earlier.scheduled;
  if ((hasSamePayload && hasSameTime) || ifExists === "KEEP") return "keep";
  if (ifExists === "REPLACE") return "take";
  return conflict(
    "ifExists",
    `A job with the key ${quote(job.key ?? "")} has another ${hasSamePayload ? "time" : "payload"}. Say whether to keep it or replace it.`,
    IF_EXISTS,
  );
}

export interface Merged {
  /** No two have the same key. */
  distinct: Job[];
  /** For each job that was given, the index in `distinct` of the one that stands for it. */
  places: number[];
  /** How many jobs gave way to an earlier one of the call, and how many took the place of one. */
  kept: number;
  replaced: number;
}

/** A key that comes twice in one call is judged as if the first job were stored and pending. */
export function mergeRepeats(jobs: readonly Job[], ifExists: IfExists | null): Merged | Held {
  const merged: Merged = { distinct: [], places: [], kept: 0, replaced: 0 };
  const placeOfKey = new Map<string | null, number>();
  for (const job of jobs) {
    const place = placeOfKey.get(job.key) ?? merged.distinct.length;
    const earlier = merged.distinct[place];
    const verdict = earlier ? judgeDifference(job, earlier, ifExists) : "take";
    if (isHeld(verdict)) return verdict;
    if (verdict === "take") merged.distinct[place] = job;
    if (earlier) merged[verdict === "take" ? "replaced" : "kept"]++;
    if (job.key !== null) placeOfKey.set(job.key, place);
    merged.places.push(place);
  }
  return merged;
}
