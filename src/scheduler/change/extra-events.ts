import { conflict, type Held, invalid, outOfRange } from "../../base/held.js";
import { checkName, grouped, LIMITS } from "../../base/limits.js";
import { cadenceOf } from "../../time/cadences/cadence.js";
import { formatInstant } from "../../time/instant.js";
import { stretchOf, timesOf } from "../decide/catch-up.js";
import { expiresAt } from "../decide/retry.js";
import type { Environment } from "../environment.js";
import { eventStateAfter } from "../lifecycle.js";
import type { Schedule } from "../model.js";
import { findByRunKey, findEvents, findTriggerEvents, nextSerial } from "../store/events.js";
import type { EventRow } from "../tables.js";
import { changeSchedule } from "./settle.js";

export interface Backfill {
  created: number;
  existing: number;
}

export async function runSchedule(
  environment: Environment,
  name: string,
  runKey: string | null,
): Promise<EventRow | Held> {
  const badKey = runKey === null ? null : checkName("key", runKey);
  if (badKey) return badKey;
  return changeSchedule(environment, name, async (change, schedule) => {
    const earlier =
      runKey === null ? undefined : await findByRunKey(change.tx, schedule.id, runKey);
    if (earlier) return earlier;
    const now = environment.clock.now();
    const key = {
      scheduled: now,
      schedule_id: schedule.id,
      serial: await nextSerial(change.tx, schedule.id, now),
    };
    change.addEvent({
      ...key,
      origin: "MANUAL",
      revision: schedule.revision,
      state: eventStateAfter("queue"),
      due_at: now,
      run_key: runKey,
      expires_at: expiresAt(schedule.definition, now),
    });
    change.offerWork(schedule, now);
    await change.flush();
    return (await findEvents(change.tx, [key]))[0] as EventRow;
  });
}

export function backfillSchedule(
  environment: Environment,
  name: string,
  from: number,
  to: number,
): Promise<Backfill | Held> {
  return changeSchedule(environment, name, async (change, schedule, now) => {
    const refusal = checkRange(schedule, from, to, now);
    if (refusal) return refusal;
    const cadence = cadenceOf(schedule.definition.cadence);
    const triggers = stretchOf(cadence, from - 1, to - 1);
    if (!triggers) return { created: 0, existing: 0 };
    if (triggers.count > LIMITS.eventsPerReplay) {
      return outOfRange(
        "to",
        `The range has ${grouped(triggers.count)} triggers, over the limit of ${grouped(LIMITS.eventsPerReplay)} for one backfill. Split it.`,
      );
    }
    const range = { id: schedule.id, earliest: triggers.first, latest: triggers.last };
    const [events = []] = await findTriggerEvents(
      change.tx,
      [range],
      ["ON_TIME", "REPLAY", "BACKFILL"],
      "OLDEST_FIRST",
      Number.MAX_SAFE_INTEGER,
    );
    const taken = new Set(events.map((event) => event.scheduled));
    const times = [...timesOf(cadence, triggers)].filter((time) => !taken.has(time));
    change.addEvents(schedule, "BACKFILL", times);
    return { created: times.length, existing: triggers.count - times.length };
  });
}

function checkRange(
  { nextAt, prunedBefore }: Schedule,
  from: number,
  to: number,
  now: number,
): Held | null {
  if (to < from) return invalid("to", "`to` is before `from`. Swap them.");
  if (to > now)
    return outOfRange(
      "to",
      `A backfill covers only the past. End it at ${formatInstant(now)} or before.`,
    );
  if (nextAt !== null && nextAt < to) {
    return conflict(
      "to",
      `The triggers from ${formatInstant(nextAt)} on are undecided. End the range there, or resume the schedule first.`,
    );
  }
  if (prunedBefore !== null && from < prunedBefore) {
    return outOfRange(
      "from",
      `History before ${formatInstant(prunedBefore)} was pruned, so Duly cannot tell what ran. Start the range there or later.`,
    );
  }
  return null;
}
