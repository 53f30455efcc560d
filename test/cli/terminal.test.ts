import { WriteStream } from "node:tty";
import fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { Excerpt } from "../../src/actions/logs/excerpt.js";
import { unseen } from "../../src/cli/operator/logs.js";
import { table } from "../../src/cli/table.js";

const COLUMNS = [
  { title: "NAME", cell: ([name]) => name, leastWidth: 6 },
  { title: "STATE", cell: () => ({ text: "HELD", colour: "red" as const }) },
  { title: "WHY", cell: ([, why]) => why, leastWidth: 8, optional: true as const },
];
const ROWS = [
  ["請求書/月末", "The receiver answered 410 Gone"],
  ["e\u0301", "🙂 fine"],
];

function terminal(columns: number, env: object = { NO_COLOR: "1", TERM: "xterm" }) {
  return { isTTY: true, columns, hasColors: () => WriteStream.prototype.hasColors(env) } as never;
}

test("a table is whole in a pipe, and cut to fit a terminal", () => {
  expect(table(COLUMNS, ROWS, { isTTY: false } as never).split("\n")).toEqual([
    "NAME         STATE  WHY",
    "請求書/月末  HELD   The receiver answered 410 Gone",
    "e\u0301            HELD   🙂 fine",
  ]);
  expect(table(COLUMNS, ROWS, terminal(30)).split("\n")[1]).toBe("請求書/月末  HELD   The recei…");
  expect(table(COLUMNS, ROWS, terminal(20)).split("\n")[1]).toBe("請求書/月末  HELD");
  for (let columns = 1; columns < 55; columns++) {
    const widths = table(COLUMNS, ROWS, terminal(columns))
      .split("\n")
      .map((line) => stringWidth(line));
    expect(Math.max(...widths)).toBeLessThanOrEqual(columns);
  }
});

test("colour is for a terminal, and follows NO_COLOR", () => {
  expect(table(COLUMNS, ROWS, terminal(80, { TERM: "xterm" }))).toContain(
    "\u001B[31mHELD\u001B[39m",
  );
  expect(table(COLUMNS, ROWS, terminal(80))).not.toContain("\u001B");
});

test("a followed log shows each byte once, or counts it as left out", () => {
  const sizes = fc.array(fc.integer({ min: 0, max: 9000 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(sizes, fc.constantFrom("é\n", "abc\n", "\n", "🙂"), (steps, ending) => {
      const excerpt = new Excerpt();
      let [output, printed, seen, line] = ["", "", 0, 0];
      for (const lines of steps) {
        const more = Array.from({ length: lines }, () => `${line++}${ending}`).join("");
        output += more;
        excerpt.add(Buffer.from(more));
        const news = unseen(excerpt.bytes().toString(), seen);
        [printed, seen] = [printed + news.text, news.seen];
      }
      let rest = Buffer.from(output);
      for (const [index, part] of printed.split(/\n\[([\d,]+) bytes left out\]\n/).entries()) {
        const length = index % 2 ? Number(part.replaceAll(",", "")) : Buffer.byteLength(part);
        if (index % 2 === 0) expect(rest.toString("utf8", 0, length) === part).toBe(true);
        rest = rest.subarray(length);
      }
      expect(rest).toHaveLength(0);
    }),
    { seed: 1, numRuns: 40 },
  );
});
