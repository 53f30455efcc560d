import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import pairs from "../fixtures/handles/expected.json" with { type: "json" };
import { measure, together } from "./support.js";

const HANDLES = packageFile("test/fixtures/handles");
const CHECK = { cycles: 3, allowedBytes: 2 ** 30, allowedHandles: 0 };
const all = (twin: string) => pairs.map(({ pair }) => `${pair}-${twin}.mjs`);

test("each kind of handle is counted, with its line, and Blobs as buffers", async () => {
  const report = await measure(together(all("leak"), HANDLES), CHECK);
  const expected = pairs.flatMap(({ pair, kind, lines }) =>
    lines.map((line) => ({ kind, count: 3, openedAt: `${pair}-leak.mjs:${line}` })),
  );
  expect(new Set(report.handles)).toEqual(new Set(expected));
  expect(report).toMatchObject({ bufferBytes: 3 * 2 ** 20, withinAllowance: false, warnings: [] });
});

test("the clean twins, and a pool that has reached its size, leave nothing open", async () => {
  const report = await measure(together([...all("clean"), "pool-clean.mjs"], HANDLES), CHECK);
  expect(report).toMatchObject({ handles: [], bufferBytes: 0, withinAllowance: true });
});
