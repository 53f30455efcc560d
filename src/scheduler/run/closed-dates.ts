// Raises one alert when a schedule's list of closed dates nears its end, whichever server sees it.
// A save notes when to look, and the schedule's row remembers which knownThrough was announced.
import { slicesOf } from "../../base/slices.js";
import { datesEndWarningAt } from "../../time/cadences/cadence.js";
import { datesEndWarning } from "../../time/cadences/closed.js";
import { type Change, SCHEDULES_PER_SLICE, transact } from "../change/change.js";
import type { Environment } from "../environment.js";
import { findDatesDue, markDatesAnnounced, readDatesAnnounced } from "../store/closed-dates.js";
import { lockSchedules } from "../store/schedules.js";
import type { Pass } from "./maintenance.js";

const CHECK_MS = 60_000;

export async function* announceDatesEnd(environment: Environment): Pass {
  const { db, clock } = environment;
  for (const ids of slicesOf(await findDatesDue(db.read, clock.now()), SCHEDULES_PER_SLICE)) {
    await transact(environment, (change) => announce(change, ids));
    yield;
  }
  return CHECK_MS;
}

/** It looks again under the locks, since a save or another server may have come first. */
async function announce(change: Change, ids: number[]): Promise<void> {
  const { tx, environment } = change;
  const schedules = await lockSchedules(tx, { ids }, "skip");
  const announced = await readDatesAnnounced(tx, ids);
  const done = schedules.flatMap(({ id, name, definition: { cadence } }) => {
    const warnAt = datesEndWarningAt(cadence);
    if (warnAt !== null && warnAt > environment.clock.now()) return [];
    const before = announced.get(id) ?? null;
    const knownThrough = warnAt === null ? before : (cadence.closed?.knownThrough ?? null);
    if (knownThrough !== before) {
      const { code, message } = datesEndWarning(cadence);
      const data = { schedule: name, code, message };
      change.alert({ type: "duly.schedule.warning", data });
      change.announceSchedule(name);
      change.afterCommit(() =>
        environment.log.warn(data, "A schedule's closed dates are running out"),
      );
    }
    return [{ id, dates_announced: knownThrough }];
  });
  await markDatesAnnounced(tx, done);
}
