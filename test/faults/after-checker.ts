// Judges the schedules that come after others. Like the checker, it shares no code with Duly.
import type { Evidence, Rhythm, StoredEvent } from "./evidence.js";

/** A commit can still be on its way when the request that sent it has failed. */
const DOUBT_MS = 3000;

export function checkAfter(evidence: Evidence[]) {
  const named = new Map(evidence.map((each) => [each.plan.name, each]));
  return evidence.flatMap((follower) => {
    const leaders = (follower.plan.after ?? []).map((name) => named.get(name)!);
    if (leaders.length === 0) return [];
    return follower.events.flatMap((event) => [...judge(event, follower, leaders)]);
  });
}

/** True if a schedule with this rhythm would have run again by `due`, but for its end. */
function hasEndedBy({ seconds, end = Infinity }: Rhythm, due: number) {
  return due - (due % (1000 * seconds)) > end;
}

function* judge(event: StoredEvent, follower: Evidence, leaders: Evidence[]) {
  const { id, scheduled, attempts } = event;
  const due = Date.parse(scheduled);
  const previous = follower.triggers.findLast((each) => each.scheduled < scheduled)?.scheduled;
  const begunAt = follower.deliveries.find((each) => each.id === id)?.arrivedAt ?? Infinity;
  // An edit that was under way at that time may have given a leader other triggers up to it.
  const isInDoubt = ({ rhythms }: Evidence) =>
    rhythms.some(
      ({ sentAt, endedAt, confirmed }) =>
        sentAt <= due && due <= endedAt + (confirmed ? 0 : DOUBT_MS),
    );

  let hasCause = false;
  for (const leader of leaders) {
    hasCause ||= leader.rhythms.some(({ value }) => hasEndedBy(value, due));
    const last = leader.rhythms.at(-1);
    if (attempts.length > 0 && last?.confirmed && last.endedAt < due && hasEndedBy(last.value, due))
      yield { rule: "begun after its leader had ended", detail: `${id} after ${leader.plan.name}` };

    const upToDue = leader.triggers
      .map((each) => each.scheduled)
      .filter((time) => time <= scheduled);
    const inPeriod = upToDue.filter((time) => time > (previous ?? ""));
    const isEachNeeded = leader.plan.catchUp === "REPLAY" && inPeriod.length > 0;
    for (const time of isEachNeeded ? inPeriod : upToDue.slice(-1)) {
      const run = leader.events.find((each) => each.scheduled === time);
      const accepted = leader.deliveries.filter((each) => each.id === run?.id && each.status < 300);
      const isDone = run?.status === "SUCCEEDED";
      const wasDone =
        isDone && accepted.some(({ answeredAt }) => (answeredAt ?? Infinity) <= begunAt);
      hasCause ||= !isDone;
      // The first trigger's period began before its own ledger, so only its end is known here.
      const isCertain = (previous !== undefined || time === upToDue.at(-1)) && !isInDoubt(leader);
      if (attempts.length > 0 && !wasDone && isCertain)
        yield {
          rule: "begun before its period was done",
          detail: `${id} before ${leader.plan.name} ${time}`,
        };
    }
  }
  if (attempts.length === 0 && !hasCause)
    yield { rule: "not begun, though its period was done", detail: id };
}
