import fc from "fast-check";
import { expect, test } from "vitest";
import { minute, startDuly } from "../../support/harness.js";
import { LedgerModel } from "../../support/ledger-model.js";
import { startOnSteppedRealClock } from "../../support/real-clock.js";
import { events, job, ledger, minutesOf, status } from "../../support/schedules.js";

const mode = fc.constantFrom("REPLAY", "FUTURE_ONLY", "LATEST", "ASK");
const definition = fc.record({
  every: fc.constantFrom(3, 5, 5, 10),
  catchUp: mode,
  window: fc.option(fc.nat(25), { freq: 2 }),
  limit: fc.option(fc.integer({ min: 1, max: 4 }), { freq: 2 }),
  grace: fc.constantFrom(0, 1, 7),
});
const step = fc.oneof(
  fc.record({ save: definition }),
  fc.record({ pause: fc.constant(true) }),
  fc.record({
    pause: fc.constant(true),
    minutes: fc.integer({ min: 1, max: 20 }),
    all: fc.boolean(),
  }),
  fc.record({ resume: fc.option(mode, { freq: 2 }), all: fc.boolean() }),
  fc.oneof(fc.record({ end: fc.constant(true) }), fc.record({ backfill: fc.nat(30) })),
  fc.record({ advance: fc.nat(20), outage: fc.constant(false) }),
  fc.record({ advance: fc.nat(45), outage: fc.constant(true) }),
);

const DAY = 1440;
const long = { start: minute(-420 * DAY), timeZone: "UTC" };
const repeat = (every: number) => ({ repeat: { every, unit: "DAY" }, ...long });
/** Each kind's way to fire every so many of the model's units, which are minutes unless it says so. */
const KINDS = [
  { kind: "every", numRuns: 12, cadenceOf: (every) => ({ every: `${every}m` }) },
  {
    kind: "cron",
    numRuns: 12,
    cadenceOf: (every) => ({ cron: `*/${every} * * * *`, timeZone: "UTC" }),
  },
  {
    kind: "cronLines",
    cadenceOf: (every) => ({
      cronLines: [`*/${2 * every} * * * *`, `0,${every}/${2 * every} 0-23 * * *`],
      timeZone: "UTC",
    }),
  },
  { kind: "rrule", cadenceOf: (every) => ({ rrule: `FREQ=MINUTELY;INTERVAL=${every}`, ...long }) },
  { kind: "repeat", unit: DAY, cadenceOf: repeat },
  // The model's day 0 is a Thursday.
  ...["SKIP", "PREVIOUS", "NEXT"].map((move) => ({
    kind: `closed ${move}`,
    unit: DAY,
    limits: { closed: [2, 3], move },
    cadenceOf: (every) => ({
      ...repeat(every),
      closed: { weekdays: ["SATURDAY", "SUNDAY"], move },
    }),
  })),
  {
    kind: "count",
    numRuns: 8,
    limits: { count: 6 },
    cadenceOf: (every, start) => ({ every: `${every}m`, start, count: 6 }),
  },
];

const CASES = [
  ...KINDS.map((kind) => ({ ...kind, clock: "manual" })),
  ...KINDS.slice(0, 2).map((kind) => ({ ...kind, numRuns: 5, clock: "real" })),
];

test.each(CASES)(
  "under $kind on the $clock clock the ledger follows an independent model, and always adds up",
  async ({ cadenceOf, unit = 1, limits, numRuns = 4, clock }: any) => {
    const at = (time: number) => minute(time * unit);
    const duly = await (clock === "real" ? startOnSteppedRealClock() : startDuly());
    let base = 0;
    const property = fc.asyncProperty(
      definition,
      fc.array(step, { minLength: 8, maxLength: 16 }),
      fc.option(fc.nat(30), { freq: 2 }),
      async (first, steps, since) => {
        await duly.client.deleteSchedule({ name: "job", withHistory: true });
        // One server serves every run; each begins where all the cadences and the week meet.
        base = 420 * Math.ceil(minutesOf((await duly.client.clock()).now) / unit / 420);
        await duly.advance(at(base), true);
        const save = ({ every, catchUp, window, limit, grace }) => {
          return duly.client.saveSchedule({
            input: job({
              cadence: cadenceOf(every, at(base)),
              catchUp,
              catchUpWindow: window === null ? null : `${window * unit}m`,
              catchUpLimit: limit,
              grace: `${grace * unit}m`,
              since: since === null ? null : at(base - since),
            }),
          });
        };
        const model = new LedgerModel({ ...first, ...limits }, since ?? 0);
        await save(first);
        const apply = async (next): Promise<[boolean, { __typename: string }]> => {
          if (next.save) return [model.save({ ...next.save, ...limits }), await save(next.save)];
          const { client } = duly;
          const [name, prefix, note] = ["job", "j", "note"];
          if (next.pause) {
            const end = next.minutes ? model.now + next.minutes : null;
            const until = end && at(base + end);
            if (!next.all)
              return [model.pause(end), await client.pauseSchedule({ name, note, until })];
            const changed = Number(model.state === "ACTIVE" && model.pause(end));
            const result = await client.pauseSchedules({ prefix, note, until });
            expect(result).toMatchObject({ changed });
            return [true, result];
          }
          if ("resume" in next) {
            if (!next.all || model.state !== "PAUSED" || next.resume === "ASK")
              return [
                model.resume(next.resume),
                await client.resumeSchedule({ name, mode: next.resume }),
              ];
            const result = await client.resumeSchedules({ prefix, note, mode: next.resume });
            expect(result).toMatchObject(
              model.resume(next.resume) ? { changed: 1 } : { held: [name] },
            );
            return [true, result];
          }
          if (next.end)
            return [model.end(), await client.endSchedule({ name, cancelPending: false })];
          // The model does not follow events that wait for a resume.
          if ("backfill" in next && (model.state === "ACTIVE" || model.state === "ENDED")) {
            const range = {
              name,
              from: at(base + model.now - next.backfill),
              to: at(base + model.now),
            };
            const counts = model.backfill(next.backfill);
            expect(await client.previewBackfill(range)).toMatchObject(counts);
            const result = await client.backfillSchedule({ ...range, allowRepeats: true });
            expect(result).toMatchObject(counts);
            return [true, result];
          }
          return [
            model.advance(next.advance ?? 0, next.outage),
            await duly.advance(at(base + model.now), next.outage),
          ];
        };

        for (const next of steps) {
          const [accepted, result] = await apply(next);
          expect(result.__typename !== "Held").toBe(accepted);
          await duly.advance(at(base + model.now));
          const count = (outcome) =>
            model.triggers.filter((trigger) => trigger.outcome.startsWith(outcome)).length;
          expect(await status(duly)).toMatchObject({
            state: model.state,
            tally: {
              onTime: count("ON_TIME"),
              replayed: count("REPLAYED"),
              skipped: count("SKIPPED"),
              undecided: count("UNDECIDED"),
            },
          });
        }
        const expected = model.triggers.map(
          ({ time, outcome }) => `${(base + time) * unit} ${outcome}`,
        );
        expect(await ledger(duly)).toEqual(expected);
        expect(await ledger(duly, "order: NEWEST_FIRST, first: 7")).toEqual(
          expected.toReversed().slice(0, 7),
        );
        expect(
          (await events(duly)).map(({ scheduled, actual }) => [
            scheduled / unit - base,
            actual / unit - base,
          ]),
        ).toEqual(model.events.map(({ time, actual }) => [time, actual]));
      },
    );
    await fc.assert(property, { seed: 20260101, numRuns });
  },
);
