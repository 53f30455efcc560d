// Whatever a person types, a reader answers with a usable value or a short Held.

import fc from "fast-check";
import { expect, test } from "vitest";
import { isHeld } from "../../src/base/held.js";
import { previewCadence } from "../../src/time/cadences/preview.js";
import { parseDuration } from "../../src/time/duration.js";
import { FIRST_INSTANT, LAST_INSTANT, isInstant } from "../../src/time/instant.js";
import { windowInWords } from "../../src/time/windows/words.js";
import { defineWindow, readAnchor, resolveWindow } from "../../src/time/windows/window.js";
import { checkTimeZone } from "../../src/time/zone.js";

const oneOf = (words: string) => fc.constantFrom(...words.split("|"));
const joined = (part: fc.Arbitrary<string>, maxLength: number, glue = "", minLength = 1) =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join(glue));
const concat = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(""));

const numbers = fc.oneof(
  { arbitrary: fc.nat(12).map(String), weight: 6 },
  fc.nat().map(String),
  oneOf(`00|1.5|9998|119988|3652058|${"9".repeat(20)}|${"9".repeat(400)}`),
);
const noise = fc.oneof(fc.string({ unit: "binary" }), fc.string(), oneOf("|\0|\ud800|__proto__"));
const mostly = (text: fc.Arbitrary<string>) =>
  fc.oneof({ arbitrary: text, weight: 6 }, noise, concat(text, noise));
const anchors = fc.integer({ min: FIRST_INSTANT, max: LAST_INSTANT });
const zones = oneOf("UTC|America/New_York|Pacific/Apia");

/** Both outcomes must be common, or the texts would be testing only the first check. */
function expectValueOrHeld<Input>(inputs: fc.Arbitrary<Input>, read: (input: Input) => unknown) {
  const seen = { values: 0, held: 0 };
  fc.assert(
    fc.property(inputs, (input) => {
      const result = read(input);
      seen[isHeld(result) ? "held" : "values"]++;
      return isHeld(result) ? result.message.length < 1200 : result === true;
    }),
    { seed: 10, numRuns: 3000 },
  );
  expect(Math.min(seen.values, seen.held)).toBeGreaterThan(100);
}

test("durations", () => {
  const terms = joined(concat(numbers, oneOf("ms|s|m|h|d|w|M|H|S|y| minutes|, |T|.")), 3);
  expectValueOrHeld(mostly(concat(oneOf("||P|PT|-"), terms)), (text) => {
    const duration = parseDuration("every", text);
    return isHeld(duration) ? duration : Number.isSafeInteger(duration) && duration >= 0;
  });
});

test("cron lines", () => {
  const odd = joined(fc.oneof(numbers, oneOf("*|?|/|-|,|L|W|#|+|MON|sun|FEB|:")), 4);
  const field = fc.oneof({ arbitrary: oneOf("*|*|1|2|*/2|1-5|2,7|5/2"), weight: 6 }, odd);
  const inputs = fc.tuple(mostly(joined(field, 6, " ", 5)), zones, anchors);
  expectValueOrHeld(inputs, ([cron, timeZone, after]) => {
    const preview = previewCadence({ cron, timeZone }, after, 3);
    if (isHeld(preview)) return preview;
    expect(preview.inWords).not.toMatch(/undefined|NaN|null|%s/);
    return preview.times.every(
      (time, n) => isInstant(time) && time > (preview.times[n - 1] ?? after),
    );
  });
});

test("date math", () => {
  const steps = joined(concat(oneOf("+|-|-"), numbers, oneOf("s|m|h|d|w|M|Q|y")), 3, "", 0);
  const edge = mostly(
    fc.oneof(
      {
        arbitrary: concat(fc.constant("now"), steps, oneOf("||/h|/d|/w|/M|/fQ|/fy|/d-1d")),
        weight: 5,
      },
      oneOf("0001-01-01|9999-12-31|0000-01-01|2026-03-10T00:00:00Z"),
    ),
  );
  expectValueOrHeld(fc.tuple(edge, edge, zones, anchors), ([from, to, timeZone, anchor]) => {
    const definition = defineWindow({ from, to, timeZone });
    if (isHeld(definition)) return definition;
    expect(windowInWords(definition)).not.toMatch(/undefined|NaN/);
    const window = resolveWindow(definition, anchor);
    if (isHeld(window)) return window;
    return isInstant(window.from) && isInstant(window.to) && window.from <= window.to;
  });
});

test.each(["1", " ", "1,", "now-1d", "*/"])("megabytes of %j are held", (part) => {
  const text = part.repeat(2_000_000);
  const results = [
    parseDuration("every", text),
    previewCadence({ cron: text, timeZone: "UTC" }, 0, 1),
    defineWindow({ from: text, to: "now", timeZone: "UTC" }),
    readAnchor("at", text, 0),
    checkTimeZone("timeZone", text),
  ];
  expect(results.map((result) => isHeld(result) && result.message.length < 300)).not.toContain(
    false,
  );
});
