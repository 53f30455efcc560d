// One extra event, outside the ledger.
import { conflict, type Held, isHeld } from "../../base/held.js";
import { checkName } from "../../base/limits.js";
import type { Session } from "../../db/session.js";
import { refuseCovered } from "../decide/cover.js";
import { samePayload } from "../decide/definition.js";
import { manualEvent } from "../decide/jobs.js";
import type { Asked } from "../environment.js";
import { findByRunKey, findEvents } from "../store/events.js";
import { findPayloads } from "../store/inputs.js";
import { insertManualEvents } from "../store/queue.js";
import type { EventSummary } from "../tables.js";
import { refuseRun } from "./allowed.js";
import { checkedPayload, findWithPayload } from "./payloads.js";
import { changeSchedule, noSuchSchedule, UNFINISHED } from "./settle.js";

export interface ManualRun {
  key?: string | null;
  /** In place of the schedule's own. */
  payload?: unknown;
}

export async function runSchedule(
  environment: Asked,
  name: string,
  { key: runKey = null, payload: given }: ManualRun,
): Promise<EventSummary | Held> {
  const badKey = runKey === null ? null : checkName("key", runKey);
  if (badKey) return badKey;
  const found = await findWithPayload(environment.db.read, environment, name);
  if (!found) return noSuchSchedule(name);
  const checked =
    (await refuseRun(environment.db.read, environment, found.schedule)) ??
    (await checkedPayload(environment, found, given ?? undefined));
  if (isHeld(checked)) return checked;
  const payload = given == null ? null : checked;
  return changeSchedule(environment, name, async (change, schedule) => {
    const refusal = await refuseRun(change.tx, environment, schedule);
    if (refusal) return refusal;
    const earlier =
      runKey === null ? undefined : await findByRunKey(change.tx, schedule.id, runKey);
    if (earlier) return (await checkSamePayload(change.tx, earlier, payload)) ?? earlier;
    const now = environment.clock.now();
    const covered = refuseCovered(schedule, "name", now);
    if (covered) return covered;
    const event = manualEvent(schedule, { scheduled: now, key: runKey, payload }, now);
    // A job may have taken the key just now, since it needs no lock.
    if ((await insertManualEvents(change.tx, [event])).length === 0) return UNFINISHED;
    change.announceEvent(schedule, event);
    change.offerWork(schedule, now);
    change.noteEvent(schedule, event);
    return (await findEvents(change.tx, [event]))[0] as EventSummary;
  });
}

/** A key with another payload is another request, which must not be answered as if it had run. */
async function checkSamePayload(
  tx: Session,
  earlier: EventSummary,
  payload: string | null,
): Promise<Held | null> {
  if (payload === null) return null;
  const [stored = "null"] = await findPayloads(tx, [earlier]);
  if (samePayload(stored, payload)) return null;
  return conflict(
    "key",
    "An event with this key has another payload. Use a new key for a new event.",
  );
}
