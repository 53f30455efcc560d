import { expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { cadenceOf, defineCadence } from "../../src/time/cadences/cadence.js";

// In Denver, 01:00 to 02:00 comes at 07:00Z and again at 08:00Z on the first day. On the second,
// the clocks jump from 02:00 to 03:00 at 09:00Z.
const [BACK, FORWARD] = ["2027-11-07", "2027-03-14"];
const EVERY_HOUR = [...Array(24).keys()].join();

/** The triggers from `start` up to 10:00Z on that day, as times in UTC. */
function triggers(input: object, day: string, start: string) {
  const at = (time: string) => Date.parse(`${day}T${time}Z`);
  const definition = defineCadence({ ...input, timeZone: "America/Denver", start: at(start) });
  if (isHeld(definition)) throw new Error(definition.message);
  const cadence = cadenceOf(definition);
  const times = [];
  for (let time = cadence.next(0); time !== null && time <= at("10:00"); time = cadence.next(time))
    times.push(time);
  expect(cadence.count(0, at("10:00"))).toBe(times.length);
  expect(times.map((time) => cadence.previous(time))).toEqual([null, ...times.slice(0, -1)]);
  return times.map((time) => new Date(time).toISOString().slice(11, 16)).join(" ");
}

test.each([
  { cron: "30 * * * *" },
  { cron: "0 30 0/1 * * ?", dialect: "QUARTZ" },
  { cron: "30 0-23 * * *" },
  { cron: "30 6-5 * * *" },
  { cron: `30 ${EVERY_HOUR} * * *` },
  { rrule: "FREQ=HOURLY" },
  { rrule: "FREQ=MINUTELY;INTERVAL=60" },
  { rrule: `FREQ=DAILY;BYHOUR=${EVERY_HOUR}` },
  { rrule: "FREQ=HOURLY", closed: { weekdays: ["MONDAY"], move: "SKIP" } },
])("%j keeps its pace through both clock changes", (input) => {
  expect(triggers(input, BACK, "06:30")).toBe("06:30 07:30 08:30 09:30");
  expect(triggers(input, FORWARD, "07:30")).toBe("07:30 08:30 09:30");
});

test.each([
  ["FREQ=HOURLY;COUNT=3", BACK, "06:30", "06:30 07:30 08:30"],
  ["FREQ=MINUTELY;INTERVAL=30;COUNT=3", BACK, "06:30", "06:30 07:00 07:30"],
  ["FREQ=MINUTELY;INTERVAL=30;UNTIL=20271107T080000Z", BACK, "07:00", "07:00 07:30 08:00"],
  ["FREQ=MINUTELY;INTERVAL=30;UNTIL=20271107T010000", BACK, "06:30", "06:30 07:00"],
  ["FREQ=MINUTELY;INTERVAL=30;COUNT=3", BACK, "07:30", "07:30 08:00 08:30"],
  ["FREQ=HOURLY;BYMINUTE=30", BACK, "08:10", "08:30 09:30"],
  ["FREQ=HOURLY", BACK, "08:10", "08:10 09:10"],
  ["FREQ=HOURLY;INTERVAL=2", BACK, "05:30", "05:30 07:30 08:30"],
  ["FREQ=HOURLY;INTERVAL=2", FORWARD, "07:30", "07:30 09:00"],
  ["FREQ=DAILY;BYHOUR=1,2", BACK, "06:30", "07:30 09:30"],
])("%s on %s from %s fires at %s", (rrule, day, start, expected) => {
  expect(triggers({ rrule }, day, start)).toBe(expected);
});
