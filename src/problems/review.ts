// A review judges some locked schedules, stores their problems, and alerts on the difference from
// what was announced. So each problem alerts once when it begins and once when it ends, on any server.
import type { Change } from "../scheduler/change/change.js";
import type { Alert } from "../scheduler/environment.js";
import type { Health, ProblemCode, Schedule } from "../scheduler/model.js";
import { DAY } from "../time/calendar.js";
import { type Facts, readFacts } from "./facts.js";
import { type Finding, healthOf, judge, messageOf } from "./rule.js";
import { type ProblemRow, writeProblems } from "./store.js";

const REMIND_AFTER_MS = DAY;
/** An outage can begin a problem for every schedule, and the log needs only a sample of them. */
const MOST_LOGGED = 10;

const ENDINGS: Record<ProblemCode, string> = {
  STALLED: "It is no longer stalled.",
  OVERDUE: "It is no longer overdue.",
  BEHIND: "It is no longer behind.",
  MISSED: "What it missed was made up for or dismissed.",
  FAILED: "What failed was made up for or dismissed.",
  HELD: "It is no longer held.",
  PAUSED: "Its pause was ended or dismissed.",
};

interface Outcome {
  open: ProblemRow[];
  ended: ProblemRow[];
  alerts: Alert[];
}

/** Returns how many problems they have. */
export async function review(change: Change, schedules: readonly Schedule[]): Promise<number> {
  const { tx, environment } = change;
  const facts = await readFacts(environment, tx, schedules);
  const outcome: Outcome = { open: [], ended: [], alerts: [] };
  let count = 0;
  for (const [index, schedule] of schedules.entries())
    count += reviewOne(change, schedule, facts[index] as Facts, outcome);
  await writeProblems(tx, outcome);
  for (const alert of outcome.alerts) change.alert(alert);
  change.afterCommit(() => {
    for (const { type, data } of outcome.alerts.slice(0, MOST_LOGGED)) {
      if (type === "duly.schedule.recovered") environment.log.info(data, "A problem has ended");
      else environment.log.warn(data, "A schedule has a problem");
    }
  });
  return count;
}

function reviewOne(change: Change, schedule: Schedule, facts: Facts, outcome: Outcome): number {
  const { id: schedule_id, name } = schedule;
  const now = change.environment.clock.now();
  const { findings, changesAt } = judge(schedule, facts, now);
  const { health } = healthOf(schedule, findings);
  const isOver = (code: ProblemCode): boolean => findings.every((each) => each.code !== code);
  const announced = schedule.announced.filter((code) => !isOver(code));
  const ended = facts.known.filter(({ code }) => isOver(code));
  let reviewAt = changesAt;

  for (const finding of findings) {
    const { code, since, isQuiet } = finding;
    const message = messageOf(finding);
    const data = { schedule: name, code, health, message };
    const known = facts.known.find((each) => each.code === code);
    let told_at = Math.min(known?.told_at ?? now, now);
    if (!isQuiet && !announced.includes(code)) {
      outcome.alerts.push({ type: typeOf(code), data });
      announced.push(code);
      told_at = now;
    } else if (!isQuiet && told_at + REMIND_AFTER_MS <= now) {
      outcome.alerts.push({ type: "duly.schedule.reminder", data, only: "people" });
      told_at = now;
    }
    reviewAt = Math.min(reviewAt, (isQuiet ? now : told_at) + REMIND_AFTER_MS);
    if (known?.message !== message || known.told_at !== told_at)
      outcome.open.push({ schedule_id, code, name, since, message, told_at });
  }
  outcome.ended.push(...ended);
  for (const code of schedule.announced.filter(isOver))
    outcome.alerts.push(endOf(name, code, health, findings));

  const hasLapse = Object.values(facts.lapses).some((lapses) => lapses.length > 0);
  const reviewedHealth = findings.length > 0 || hasLapse || schedule.failure ? health : null;
  const isNews = ended.length > 0 || findings.length !== facts.known.length;
  if (isNews || health !== (schedule.reviewedHealth ?? "OK")) change.announceSchedule(name);
  change.results.update(schedule, {
    reviewAt: reviewAt === Infinity ? null : reviewAt,
    reviewedAt: now,
    reviewedHealth,
    announced,
  });
  return findings.length;
}

/** FAILED and HELD are announced with their cause, so as a rule they do not come here. */
function typeOf(code: ProblemCode): Alert["type"] {
  if (code === "FAILED") return "duly.event.failed";
  return `duly.schedule.${code.toLowerCase() as Lowercase<typeof code>}`;
}

function endOf(name: string, code: ProblemCode, health: Health, [left]: readonly Finding[]): Alert {
  const message = left ? `${ENDINGS[code]} Another problem is left. ${left.cause}` : ENDINGS[code];
  return { type: "duly.schedule.recovered", data: { schedule: name, code, health, message } };
}
