// Judges the one group that some of the schedules share. Like the checker, it shares no code with Duly.
import type { Evidence } from "./evidence.js";

export const GROUP = { name: "shared", concurrency: 2, rate: 2, per: "100ms" };
const PER_MS = 100;

export function checkGroup(evidence: Evidence[]) {
  const members = evidence.filter(({ plan }) => plan.group === GROUP.name);
  const attempts = members.flatMap(({ events }) =>
    events.flatMap(({ id, attempts }) => attempts.map((attempt) => ({ id, ...attempt }))),
  );
  const starts = attempts.map(({ startedAt }) => Date.parse(startedAt)).sort((a, b) => a - b);
  const tooSoon = starts.slice(GROUP.rate).filter((time, index) => time - starts[index] < PER_MS);

  // A server that has lost its lease may deliver at any time. One whose answer is on record had not.
  const recorded = new Set(
    attempts
      .filter(({ httpStatus }) => httpStatus !== null)
      .map(({ id, number }) => `${id} ${number}`),
  );
  const open = members
    .flatMap(({ deliveries }) => deliveries)
    .filter(({ id, attempt }) => recorded.has(`${id} ${attempt}`));
  const openAt = (time: number) =>
    open.filter(({ arrivedAt, answeredAt }) => arrivedAt <= time && time < answeredAt).length;
  const tooMany = open
    .map(({ arrivedAt }) => arrivedAt)
    .filter((time) => openAt(time) > GROUP.concurrency);

  const at = (rule: string) => (time: number) => ({ rule, detail: new Date(time).toISOString() });
  return [
    ...tooSoon.map(at("group over its rate")),
    ...tooMany.map(at("group over its concurrency")),
  ];
}
