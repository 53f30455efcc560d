import { expect, test } from "vitest";
import { scatteredIn } from "../../src/records/write/locality.js";

const shuffled = (index) => (index * 1009) % 2000;

test.each([
  ["in order", (index) => [index, index], null],
  ["newest first", (index) => [2000 - index, -index], null],
  ["of one day", (index) => [index, 0], null],
  ["a little out of order", (index) => [index, index + (index % 7) * 3], null],
  ["with random keys", (index) => [shuffled(index), index], "key"],
  ["with random times", (index) => [index, shuffled(index)], "time"],
  ["by customer, then by time", (index) => [index, index % 100], "time"],
])("tells where a file %s is scattered", (_, place, dimension) => {
  const records = Array.from({ length: 2000 }, (_, index) => {
    const [key, time] = place(index);
    return { key: String(key).padStart(4, "0"), time, dateOnly: false, data: "{}" };
  });
  expect(scatteredIn(records)).toBe(dimension);
});
