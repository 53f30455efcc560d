import { readFileSync } from "node:fs";
import { parseValue, valueFromASTUntyped } from "graphql";
import { expect, test } from "vitest";
import { defineWindow, resolveWindow } from "../../src/time/windows/window.js";

test("the manual's table of the last 7 days is true", () => {
  const page = readFileSync(new URL("../../docs/windows.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| `(.+)` \| (03-\d\d \d\d:\d\d) \| (03-\d\d \d\d:\d\d) \|/gm)];
  const inBerlin = (time: string) => Date.parse(`2026-${time.replace(" ", "T")}:00+01:00`);
  expect(rows).toHaveLength(9);
  for (const [, setting, from, to] of rows) {
    const input: any = valueFromASTUntyped(parseValue(`{ ${setting}, timeZone: "Europe/Berlin" }`));
    const window = resolveWindow(defineWindow(input) as any, inBerlin("03-12 10:30"));
    expect({ setting, ...window }).toMatchObject({ from: inBerlin(from), to: inBerlin(to) });
  }
});
