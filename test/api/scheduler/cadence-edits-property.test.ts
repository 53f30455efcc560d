// Under any edits of the hour, the zone and the closed days, each period has exactly one outcome.
// The oracle lists every period's time by brute force, with Temporal and none of Duly's code.
import { Temporal } from "temporal-polyfill";
import { expect, test } from "vitest";
import { type Random, randomFrom } from "../../faults/random.js";
import { ok, startDuly } from "../../support/harness.js";
import { job } from "../../support/schedules.js";

const HOUR = 3_600_000;
// A Saturday. The clocks change in America on 8 March, and in Europe on 29 March.
const FIRST_DATE = Temporal.PlainDate.from("2026-03-07");
const ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Pacific/Auckland", "Pacific/Honolulu"];
const WEEKDAYS = ["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"];

// Moves would merge the periods of a daily line, so its closed days only drop them.
const SHAPES = [
  { stepDays: 1, times: 1, moves: ["SKIP"], weekday: "*" },
  { stepDays: 1, times: 3, moves: ["SKIP"], weekday: "*" },
  { stepDays: 7, times: 2, moves: ["PREVIOUS", "NEXT"], weekday: "SAT" },
  { stepDays: 7, times: 1, moves: ["PREVIOUS", "NEXT"], weekday: null },
  { stepDays: 1, times: 1, moves: ["SKIP"], weekday: null },
];
type Shape = (typeof SHAPES)[number];

function instantOf(date: Temporal.PlainDate, hour: number, timeZone: string) {
  return date.toZonedDateTime({ timeZone, plainTime: { hour } }).epochMilliseconds;
}

/** A cadence of that shape, and the time of each period in it, or null where it is closed. */
function drawCadence(random: Random, { stepDays, times, moves, weekday }: Shape) {
  const timeZone = random.pick(ZONES);
  // Two o'clock is skipped in spring. Beside three o'clock it would make one trigger of two.
  const earliest = times > 1 ? 4 : 0;
  const first = Math.floor(random.between(earliest, 18));
  const hours = Array.from({ length: times }, (_, order) => first + order * random.pick([2, 2, 3]));
  const closed = random.chance(0.5)
    ? {
        weekdays: random.pick([["SATURDAY"], ["FRIDAY", "SATURDAY", "SUNDAY"]]),
        move: random.pick(moves),
      }
    : null;
  const isClosed = (date) => closed?.weekdays.includes(WEEKDAYS[date.dayOfWeek - 1]);
  const periods = new Map<string, number | null>();
  for (let days = weekday === null ? 0 : -7; days < 35; days += stepDays) {
    const date = FIRST_DATE.add({ days });
    let open: Temporal.PlainDate | null = date;
    while (open && isClosed(open))
      open = closed!.move === "SKIP" ? null : open.add({ days: closed!.move === "NEXT" ? 1 : -1 });
    for (const [order, hour] of hours.entries())
      periods.set(`${date.toString()} #${order}`, open && instantOf(open, hour, timeZone));
  }
  const rule =
    weekday === null
      ? {
          repeat: { every: stepDays, unit: "DAY" },
          start: new Date(instantOf(FIRST_DATE, first, timeZone)).toISOString(),
        }
      : { cron: `0 ${hours.join(",")} * * ${weekday}` };
  return { cadence: { ...rule, timeZone, closed }, periods };
}

test.each(["1", "2", "3"])("each period has exactly one outcome (seed %s)", async (seed) => {
  const random = randomFrom(seed, "edits");
  let now = Date.parse("2026-03-04T00:00:00Z");
  const duly = await startDuly({ clock: new Date(now).toISOString() });
  const plans = [...SHAPES, ...SHAPES].map((shape, index) => ({
    shape,
    name: `plan-${index}`,
    catchUp: random.pick(["REPLAY", "LATEST", "FUTURE_ONLY"]),
    history: [drawCadence(random, shape)],
    seen: new Set<string>(),
    outcomes: new Map<string, string[]>(),
  }));
  const save = ({ name, catchUp }, { cadence }): Promise<any> =>
    duly.client.saveSchedule({ input: job({ name, catchUp, cadence }) });

  /** Gives each new outcome to the period that the cadence in force puts at its time. */
  async function readLedgers() {
    const { schedules } = await duly.graphql(
      "{ schedules(first: 10) { nodes { triggers(first: 200) { nodes { scheduled outcome } } } } }",
    );
    for (const [index, { name, history, seen, outcomes }] of plans.entries()) {
      for (const { scheduled, outcome } of schedules.nodes[index].triggers.nodes) {
        if (outcome === "UNDECIDED" || seen.has(scheduled)) continue;
        seen.add(scheduled);
        const time = Date.parse(scheduled);
        const periods = [...history.at(-1)!.periods];
        // A missed period whose time is not after the ledger's end is recorded just after that end.
        const [period] =
          (time % 1000 === 0
            ? periods.find(([, at]) => at === time)
            : periods.find(
                ([key, at]) =>
                  at! < time &&
                  at! > time - 72 * HOUR &&
                  isOwed(history, key) &&
                  !outcomes.has(key),
              )) ?? [];
        expect(period, `${name} has no period at ${scheduled}`).toBeDefined();
        outcomes.set(period!, [...(outcomes.get(period!) ?? []), scheduled]);
      }
    }
  }
  const isOwed = (history, key: string) =>
    history.slice(-2).every(({ periods }) => periods.get(key));

  for (const plan of plans) ok(await save(plan, plan.history[0]));
  const warned = new Set<string>();
  now += 48 * HOUR;
  for (let step = 0; step < 24; step++) {
    now += Math.floor(random.between(1, 40)) * HOUR + 7 * 60_000;
    await duly.advance(new Date(now).toISOString(), random.chance(0.4));
    await readLedgers();
    for (const plan of plans) {
      const { name, shape, history } = plan;
      if (random.chance(0.1)) await duly.client.pauseSchedule({ name });
      if (!random.chance(0.4)) continue;
      const edit = drawCadence(random, shape);
      const saved = await save(plan, edit);
      if (saved.__typename === "Held") {
        expect(saved.message).toContain("undecided");
        ok(await duly.client.resumeSchedule({ name }));
        continue;
      }
      history.push(edit);
      for (const { code, message } of saved.warnings)
        warned.add(`${code} ${/missed/.test(message)}`);
    }
    await readLedgers();
  }
  for (const { name } of plans) await duly.client.resumeSchedule({ name });
  await duly.advance("2026-04-06T00:00:00Z", true);
  await readLedgers();

  expect(warned).toEqual(new Set(["PERIOD_KEPT true", "PERIOD_KEPT false"]));
  for (const { name, history, outcomes } of plans) {
    for (const key of history[0].periods.keys()) {
      const isAlwaysOpen = history.every(({ periods }) => periods.get(key) !== null);
      const isInside = key >= "2026-03-07" && key < "2026-04-03";
      const count = outcomes.get(key)?.length ?? 0;
      expect(isAlwaysOpen && isInside ? [1] : [0, 1], `${name}, ${key}`).toContain(count);
    }
  }
});
