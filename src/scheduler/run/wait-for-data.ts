// `waitForData`: the condition that keeps a report from beginning while its data ends early. A write
// to the collection has it asked again. If the data is still short at the deadline, the event fails.
import { stopwatch } from "../../time/clock.js";
import { formatInstant } from "../../time/instant.js";
import type { Change } from "../change/change.js";
import { anchorOf } from "../decide/anchor.js";
import { milliseconds } from "../decide/durations.js";
import type { Asking, Obstacle } from "../decide/readiness.js";
import { eventId } from "../event.js";
import type { Definition } from "../model.js";
import { DATA, type DataWait, storeDataWaits, WAIT_IS_OVER } from "../store/data-waits.js";

/** How long one claim reads records. An event whose answer needs more is asked again in the next. */
const READ_MS = 20;
/** An edit of the filter tells nobody, nor does a write that commits just as the wait begins. */
const ASK_AGAIN_MS = 5 * 60_000;

export const waitForData = {
  appliesTo: (definition: Definition): boolean => definition.waitForData !== null,
  check,
};

async function check(change: Change, asking: readonly Asking[]): Promise<Map<Asking, Obstacle>> {
  const { db, clock, snapshots } = change.environment;
  const [now, readUntil] = [clock.now(), stopwatch() + READ_MS];
  const obstacles = new Map<Asking, Obstacle>();
  const waits: DataWait[] = [];
  for (const each of asking) {
    const { schedule, event } = each;
    const { report } = event.inputs;
    // An event keeps the report that it was recorded with, which may be one that no write can change.
    if (!report?.snapshotFilter || report.dataAnchor === "SCHEDULED") continue;
    if (event.data_wait_from === WAIT_IS_OVER) continue;
    const question = {
      eventId: eventId(db.installation, schedule, event),
      filter: report.snapshotFilter,
      anchor: anchorOf(schedule, report, { ...event, actual: now }),
      now,
      readUntil,
    };
    const hasTime = each === asking[0] || stopwatch() < readUntil;
    const endsEarly = hasTime ? await snapshots.dataEndsEarly(change.tx, question) : null;
    if (endsEarly === false) continue;
    const from = event.data_wait_from ?? event.due_at;
    const obstacle = obstacleFor(schedule.definition.waitForData as string, from, endsEarly, now);
    obstacles.set(each, obstacle);
    waits.push({ ...event, data_wait_from: obstacle.isFinal ? WAIT_IS_OVER : from });
  }
  await storeDataWaits(change.tx, waits);
  return obstacles;
}

/** Its reasons name no record's time, since a tenant may read them without a right to the collection. */
function obstacleFor(wait: string, from: number, endsEarly: true | null, now: number): Obstacle {
  const deadline = from + milliseconds(wait);
  if (endsEarly && now >= deadline) {
    const reason = `The report's data still ended early after ${wait}, so it was not sent. Import the rest, and retry it. A retry does not wait, and its report says so if the data still ends early.`;
    return { ...DATA, reason, isFinal: true };
  }
  const reason = `Its data ends early. It waits for the rest until ${formatInstant(deadline)}.`;
  return { ...DATA, reason, until: endsEarly ? Math.min(deadline, now + ASK_AGAIN_MS) : now };
}
