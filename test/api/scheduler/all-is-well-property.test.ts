// Whenever a schedule has no problem, each of its triggers has succeeded, was waived by a person, or
// is within the rules' limits. The model keeps its own books, so pruning hides nothing from it.
import { expect, test } from "vitest";
import { randomFrom } from "../../faults/random.js";
import { minute, newDatabase, ok, postgresUrl, startDuly } from "../../support/harness.js";
import { events, failing, job, minutesOf } from "../../support/schedules.js";

const [HOUR, DAY] = [60, 24 * 60];
const PERIOD = 12 * HOUR;
const STEPS = 45;
const SETTINGS = [
  {},
  { catchUp: "ASK" },
  { catchUpLimit: 1 },
  { group: "slow-0" },
  { group: "slow-1", expireAfter: "6h" },
  { succeedWithin: "1h" },
  { overlap: "ALLOW", holdAfterFailures: 2 },
  {
    catchUp: "FUTURE_ONLY",
    window: { from: "now-12h", to: "now", timeZone: "UTC" },
    anchor: "SCHEDULED",
  },
];

class Books {
  /** The triggers that succeeded, or that a person skipped, cancelled or dismissed. */
  readonly settled = new Set<number>();
  pausedAt: number | null = null;
  isPauseDismissed = false;
  dismissedAt = -Infinity;
  /** When a resume, an outage or a retry last gave its pending events a new start. */
  restartedAt = 0;

  constructor(
    readonly name: string,
    private readonly hasDeadline: boolean,
  ) {}

  open(now: number) {
    const all = Array.from(
      { length: Math.floor(now / PERIOD) },
      (_, index) => (index + 1) * PERIOD,
    );
    return all.filter((time) => !this.settled.has(time));
  }

  /** The triggers of which a person must have been told. */
  neglected(now: number, pending: Set<number>) {
    return this.open(now).filter((time) => {
      if (this.hasDeadline && now > time + HOUR && this.dismissedAt <= time + HOUR) return true;
      if (this.pausedAt !== null && (time > this.pausedAt || pending.has(time)))
        return !this.isPauseDismissed && now - Math.max(time, this.pausedAt) >= 7 * DAY;
      // A wait for each of its two attempts, and the delay between them.
      return !pending.has(time) || now - Math.max(time, this.restartedAt) > 2 * DAY + 2 * HOUR;
    });
  }
}

/** Returns the codes that were at some time the only problem beside a neglected trigger. */
async function live(seed: number) {
  const { chance } = randomFrom(`${seed}`, "people");
  const all = SETTINGS.map((each, index) => new Books(`${index}`, "succeedWithin" in each));
  const work = ({ schedule, scheduled, attempt }) =>
    randomFrom(`${seed}`, `${schedule} ${scheduled} ${attempt}`).chance(0.3)
      ? failing()
      : void all[schedule].settled.add(minutesOf(scheduled));
  const db = postgresUrl ? newDatabase() : ":memory:";
  const duly = await startDuly({ db, tasks: { work }, keep: "3d" });
  const { client } = duly;
  for (const name of ["slow-0", "slow-1"])
    ok(await client.saveGroup({ input: { name, rate: 1, per: "30h" } }));
  const shared = {
    cadence: { every: "12h" },
    action: { task: "work" },
    maxAttempts: 2,
    retryDelay: "2h",
  };
  const inputs = SETTINGS.map((each, index) => job({ ...shared, ...each, name: `${index}` }));
  ok(await client.saveSchedules({ inputs }));

  async function act(books: Books, now: number, { state, tally }, pending: Set<number>) {
    const { name } = books;
    const undecided = (time: number) => time > now - tally.undecided * PERIOD;
    if (state === "ACTIVE" && chance(0.1)) {
      ok(await client.pauseSchedule({ name }));
      Object.assign(books, { pausedAt: now, isPauseDismissed: false });
    } else if (state !== "ACTIVE" && chance(0.25)) {
      const mode = chance(0.5) ? "FUTURE_ONLY" : "REPLAY";
      const { skipped } = ok(await client.resumeSchedule({ name, mode }));
      for (const time of books.open(now).filter(undecided).slice(0, skipped))
        books.settled.add(time);
      Object.assign(books, { pausedAt: null, restartedAt: now });
    } else if (chance(0.15)) {
      ok(await client.cancelEvents({ where: { schedule: name } }));
      for (const time of pending) books.settled.add(time);
    } else if (chance(0.16)) {
      ok(await client.retryEvents({ where: { schedule: name } }));
      books.restartedAt = now;
    } else if (chance(0.5)) {
      const { problems } = await client.schedule({ name });
      ok(await client.dismissProblems({ schedule: name }));
      for (const time of books.open(now))
        if (!pending.has(time) && !undecided(time)) books.settled.add(time);
      books.isPauseDismissed ||= problems.some(({ code }) => code === "PAUSED");
      books.dismissedAt = now;
    }
  }

  const needed = new Set<string>();
  let wellTimes = 0;
  for (let [step, now] = [0, 90]; step < STEPS; step++) {
    now += PERIOD * (chance(0.1) ? 8 : chance(0.5) ? 2 : 1);
    const isOutage = chance(0.2);
    await duly.advance(minute(now), isOutage);
    const { nodes: problems } = await client.problems();
    const { nodes: schedules } = await client.schedules();
    const waiting = await events(duly, { status: ["PENDING"] });
    for (const [index, books] of all.entries()) {
      if (isOutage) books.restartedAt = now;
      const own = waiting.filter(({ schedule }) => schedule === books.name);
      const pending = new Set<number>(own.map(({ scheduled }) => scheduled));
      const codes = problems.filter(({ schedule }) => schedule.name === books.name);
      const neglected = books.neglected(now, pending);
      if (codes.length === 0) {
        expect({ seed, step, index, neglected }).toEqual({ seed, step, index, neglected: [] });
        wellTimes++;
      } else if (codes.length === 1 && neglected.length > 0) needed.add(codes[0].code);
      await act(books, now, schedules[index], pending);
    }
    await duly.advance(minute(now));
  }
  expect(wellTimes).toBeGreaterThan(STEPS);
  return needed;
}

test("while a schedule has no problem, none of its work is neglected, and each rule is needed for that", async () => {
  const needed = [...(await live(1)), ...(await live(2))];
  // So the test fails if any one of these rules is taken out.
  expect(new Set(needed)).toEqual(
    new Set(["FAILED", "MISSED", "OVERDUE", "BEHIND", "PAUSED", "HELD"]),
  );
}, 600_000);
