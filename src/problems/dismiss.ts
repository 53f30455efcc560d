// A person accepts a schedule's problems as they are now. Whatever goes wrong later is a new one.
import { type Held, isHeld } from "../base/held.js";
import { about } from "../scheduler/change/edits.js";
import { moveMatchingEvents } from "../scheduler/change/retry-cancel.js";
import { changeSchedule, UNFINISHED } from "../scheduler/change/settle.js";
import type { Asked } from "../scheduler/environment.js";
import type { Schedule } from "../scheduler/model.js";
import { dismissLapses } from "../scheduler/store/lapses.js";
import { review } from "./review.js";

export async function dismissProblems(asked: Asked, name: string): Promise<Schedule | Held> {
  // Reviewed first, so that the record of changes can say how many problems this ended.
  const before = await changeSchedule(asked, name, async (change, schedule) => ({
    problems: await review(change, [schedule]),
    at: asked.clock.now(),
  }));
  if (isHeld(before)) return { ...before, field: "schedule" };
  const events = await moveMatchingEvents(asked, "dismiss", { schedule: name });
  if (isHeld(events)) return events;
  return changeSchedule(asked, name, async (change, schedule) => {
    const meanwhile = { first: before.at + 1, last: asked.clock.now() };
    if (await dismissLapses(change.tx, schedule.id, meanwhile)) return UNFINISHED;
    change.results.update(schedule, { failure: null, dismissedAt: meanwhile.last });
    const problems = before.problems - (await review(change, [schedule]));
    if (problems > 0) change.note({ ...about(schedule), counts: { problems } });
    return schedule;
  });
}
