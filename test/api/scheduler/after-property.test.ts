// Over random graphs of schedules, no event begins before its periods have succeeded, and each one
// that can begin does. The oracle lists the triggers hour by hour, with none of Duly's code.
import { expect, test } from "vitest";
import { type Random, randomFrom } from "../../faults/random.js";
import { ok, startDuly } from "../../support/harness.js";
import { job } from "../../support/schedules.js";
import { wallTimeFromIntl } from "../../time/clock-changes.js";

const HOUR = 3_600_000;
// New York's clocks go forward on 8 March.
const BEGIN = Date.parse("2026-03-06T00:30:00Z");
const DAYS = 5;
const iso = (time: number) => new Date(time).toISOString();

function drawSchedule(random: Random, index: number) {
  const timeZone = random.pick(["UTC", "America/New_York", "Asia/Tokyo"]);
  const hours = random.pick([[4], [9], [0, 12], [4, 10, 16, 22]]);
  const triggers = Array.from(
    { length: (DAYS + 4) * 24 },
    (_, hour) => BEGIN + (hour - 47.5) * HOUR,
  ).filter((time) => hours.includes(new Date(wallTimeFromIntl(timeZone, time)).getUTCHours()));
  const input = job({
    name: `s${index}`,
    cadence: { cron: `0 ${hours.join(",")} * * *`, timeZone },
    catchUp: random.pick(["REPLAY", "REPLAY", "LATEST"]),
    overlap: random.pick(["QUEUE", "ALLOW"]),
    after: Array.from({ length: index }, (_, earlier) => `s${earlier}`).filter(() =>
      random.chance(0.45),
    ),
    action: { task: "step" },
    maxAttempts: random.pick([1, 2]),
  });
  return { ...input, input, triggers };
}

test.each(["1", "2", "3", "4"])("events wait for exactly their periods (seed %s)", async (seed) => {
  const random = randomFrom(seed, "after");
  const schedules = Array.from({ length: 6 }, (_, index) => drawSchedule(random, index));
  const named = (name: string) => schedules.find((each) => each.name === name)!;
  const succeeded = new Set<string>();

  function unmet(name: string, due: number): string[] {
    const { after, triggers } = named(name);
    const previous = triggers.findLast((time) => time < due);
    return after.flatMap((other: string) => {
      const upToDue = named(other).triggers.filter((time) => time <= due);
      const inPeriod = upToDue.filter((time) => time > previous);
      const isAllNeeded = inPeriod.length > 0 && named(other).catchUp === "REPLAY";
      return (isAllNeeded ? inPeriod : upToDue.slice(-1))
        .filter((time) => time > BEGIN && !succeeded.has(`${other} ${time}`))
        .map((time) => `${other} ${iso(time)}`);
    });
  }

  const early: string[] = [];
  let failures = 0.25;
  const step = ({ schedule, scheduled }) => {
    const due = Date.parse(scheduled);
    early.push(...unmet(schedule, due).map((need) => `${schedule} ${scheduled} before ${need}`));
    if (random.chance(failures)) throw new Error("no luck");
    succeeded.add(`${schedule} ${due}`);
  };
  const duly = await startDuly({ clock: iso(BEGIN), tasks: { step } });
  const { client } = duly;
  ok(await client.saveSchedules({ inputs: schedules.map(({ input }) => input) }));

  let now = BEGIN;
  let heldBack = 0;
  const advance = (ms: number, outage = false) => duly.advance(iso((now += ms)), outage);
  const allEvents = async () =>
    (
      await duly.graphql(
        "{ events(first: 1000) { nodes { id schedule { name } scheduled status attempts { number } } } }",
      )
    ).events.nodes;
  const backfill = (name: string) =>
    client.backfillSchedule({ name, from: iso(BEGIN), to: iso(now) });
  /** Retries only what has run, so that the rest must be queued again by themselves. */
  async function retryAttempted(isChosen: () => boolean) {
    for (const { id, status, attempts } of await allEvents())
      if (status === "FAILED" && attempts.length > 0 && isChosen())
        ok(await client.retryEvent({ id }));
  }

  while (now < BEGIN + (DAYS - 1) * 24 * HOUR) {
    const { name, triggers } = random.pick(schedules);
    const isPaused = random.chance(0.3);
    if (isPaused) ok(await client.pauseSchedule({ name }));
    else if (random.chance(0.3))
      await client.skipTrigger({ name, scheduled: iso(triggers.find((time) => time > now)) });
    else if (random.chance(0.5)) await backfill(name);
    await advance(Math.floor(random.between(1, 14)) * HOUR, random.chance(0.3));
    if (isPaused) ok(await client.resumeSchedule({ name }));
    await retryAttempted(() => random.chance(0.3));
    await advance(2 * 60_000);

    for (const { schedule, scheduled, status, attempts } of await allEvents()) {
      if (attempts.length > 0) continue;
      heldBack++;
      expect(
        unmet(schedule.name, Date.parse(scheduled)),
        `${schedule.name} ${scheduled}`,
      ).not.toEqual([]);
      expect(status).toBe("FAILED");
    }
  }
  failures = 0;
  for (const { name } of schedules) ok(await backfill(name));
  await retryAttempted(() => true);
  await advance(2 * 60_000);

  expect(early).toEqual([]);
  expect(heldBack).toBeGreaterThan(0);
  expect((await allEvents()).filter(({ status }) => status !== "SUCCEEDED")).toEqual([]);
});
