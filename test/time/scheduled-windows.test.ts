import { expect, test } from "vitest";
import { cadenceOf, defineCadence, triggerTime } from "../../src/time/cadences/cadence.js";
import { DAY } from "../../src/time/calendar.js";
import { defineWindow, resolveWindow } from "../../src/time/windows/window.js";
import { CLOCK_CHANGES } from "./clock-changes.js";

function windowsOf(cron: string, zone: string, around: number, window: object): any[] {
  const cadence: any = defineCadence({ cron, timeZone: zone });
  const definition: any = defineWindow({ timeZone: zone, ...window });
  let time = around - 3 * DAY;
  return Array.from({ length: 6 }, () => {
    time = cadenceOf(cadence).next(time)!;
    return resolveWindow(definition, triggerTime(cadence, time));
  });
}

// Samoa skipped a whole day, which makes one trigger of two.
const changes = CLOCK_CHANGES.filter(({ zone }) => zone !== "Pacific/Apia");

test.each(changes)("a daily line's windows adjoin at any time of day in $zone", ({ zone, at }) => {
  for (const window of [
    { from: "now-1d", to: "now" },
    { from: "now", to: "now+1d" },
    { last: 1, unit: "DAY", includeCurrent: false },
  ]) {
    for (let minute = 0; minute < 24 * 60; minute += 15) {
      const windows = windowsOf(
        `${minute % 60} ${Math.floor(minute / 60)} * * *`,
        zone,
        at,
        window,
      );
      expect(windows.slice(1).map(({ from }) => from)).toEqual(
        windows.slice(0, -1).map(({ to }) => to),
      );
    }
  }
});

test("a window in another zone than its cadence counts from the trigger's instant", () => {
  const gap = Date.parse("2027-03-14T07:00:00Z");
  const window = { from: "now-1d", to: "now", timeZone: "UTC" };
  expect(windowsOf("30 2 * * *", "America/New_York", gap, window)).toContainEqual(
    expect.objectContaining({ from: gap - DAY, to: gap }),
  );
});
