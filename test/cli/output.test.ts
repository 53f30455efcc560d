import { afterEach, expect, test, vi } from "vitest";
import { printResult, progressLine } from "../../src/cli/output.js";
import { missing } from "../../src/base/held.js";

afterEach(() => {
  process.exitCode = undefined;
  vi.restoreAllMocks();
});

function printed(result, json: boolean) {
  const [stdout, stderr] = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockClear().mockReturnValue(true),
  );
  printResult(result, { json }, ({ count }) => `${count} rows`);
  return [stdout.mock.calls.join(""), stderr.mock.calls.join(""), process.exitCode];
}

test("prints a result as text or JSON", () => {
  expect(printed({ count: 2 }, false)).toEqual(["2 rows\n", "", undefined]);
  expect(printed({ count: 2 }, true)).toEqual(['{"count":2}\n', "", undefined]);
});

test("prints a Held with status 2, and as text keeps it out of a pipe", () => {
  const held = missing("order", "Give an order.", ["dmy", "mdy"]);
  expect(printed(held, false)).toEqual([
    "",
    "Held (MISSING): Give an order.\nChoices: dmy, mdy\n",
    2,
  ]);
  expect(printed(held, true)).toEqual([`${JSON.stringify(held)}\n`, "", 2]);
});

test("draws progress on a terminal only, within its width", () => {
  const drawn = (isTTY: boolean) => {
    const write = vi.fn();
    const line = progressLine({ isTTY, columns: 8, write } as never);
    line.update("Copying events");
    line.clear();
    return write.mock.calls.flat();
  };
  expect(drawn(true)).toEqual(["\r\u001B[KCopying", "\r\u001B[K"]);
  expect(drawn(false)).toEqual([]);
});
