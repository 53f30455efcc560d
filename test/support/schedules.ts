import type { Task } from "../../src/index.js";
import { minute, ok, START, type startDuly } from "./harness.js";

type Duly = Awaited<ReturnType<typeof startDuly>>;

/** Minutes after START, which keeps expectations short. */
export function minutesOf(instant: string | null) {
  return instant === null ? null : (Date.parse(instant) - Date.parse(START)) / 60_000;
}

/** A schedule called "job" that replays and fires every ten minutes, unless `changes` say otherwise. */
export function job(changes = {}): any {
  return { name: "job", cadence: { every: "10m" }, catchUp: "REPLAY", ...changes };
}

export async function save(duly: Duly, changes = {}) {
  return ok(await duly.client.saveSchedule({ input: job(changes) }));
}

/** Pauses "job" at one minute and moves on to another. */
export async function pauseBetween(duly: Duly, from: number, to: number) {
  await duly.advance(minute(from));
  ok(await duly.client.pauseSchedule({ name: "job" }));
  await duly.advance(minute(to));
}

/** Each trigger as "10 ON_TIME" or "20 SKIPPED OVERLAP". */
export function describeTriggers(nodes) {
  return nodes.map(({ scheduled, outcome, skipReason }) =>
    [minutesOf(scheduled), outcome, skipReason].filter((part) => part !== null).join(" "),
  );
}

export async function ledger(duly: Duly, args = "first: 1000", name = "job") {
  const { schedule } = await duly.graphql(
    `query ($name: String!) { schedule(name: $name) { triggers(${args}) { nodes { scheduled outcome skipReason } } } }`,
    { name },
  );
  return describeTriggers(schedule.triggers.nodes);
}

export async function events(duly: Duly, where = {}) {
  const data = await duly.graphql(
    `query ($where: EventWhere) { events(where: $where, first: 1000) { nodes {
      id origin status scheduled actual payload output schedule { name } attempts { number startedAt error }
    } } }`,
    { where },
  );
  return data.events.nodes.map((event) => ({
    ...event,
    schedule: event.schedule.name,
    scheduled: minutesOf(event.scheduled),
    actual: minutesOf(event.actual),
    startedAt: event.attempts.map((attempt) => minutesOf(attempt.startedAt)),
  }));
}

export async function status(duly: Duly, name = "job") {
  const { schedule } = await duly.graphql(
    `query ($name: String!) { schedule(name: $name) {
      state next note pausedAt hold { reason field choices } tally { onTime replayed skipped undecided }
    } }`,
    { name },
  );
  return schedule && { ...schedule, next: minutesOf(schedule.next) };
}

/** A task whose calls stay open until the test ends them. */
export function gate() {
  const calls: { event: any; signal: AbortSignal; finish(output?: unknown): void }[] = [];
  let isOpen = false;
  let onCall = () => {};
  const task: Task = (event, { signal }) =>
    new Promise((finish) => {
      calls.push({ event, signal, finish });
      if (isOpen) finish(null);
      onCall();
    });
  return {
    task,
    calls,
    async called(times: number) {
      while (calls.length < times) await new Promise<void>((resolve) => (onCall = resolve));
    },
    open() {
      isOpen = true;
      for (const call of calls) call.finish(null);
    },
  };
}

export function failing(): never {
  throw new Error("no luck");
}
