import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { createLog } from "../../src/server/log.js";

async function capture(isTTY = false) {
  const stream = Object.assign(new PassThrough(), { isTTY });
  const log = await createLog({ level: "info", secrets: ["the-full-token"], stream });
  return { log, stream, written: () => String(stream.read()) };
}

test("writes a line of JSON for each entry at or above its level", async () => {
  const { log, written } = await capture();
  log.debug({}, "Hidden");
  log.warn({ schedule: "a\nb" }, "Held");
  expect(JSON.parse(written())).toMatchObject({ level: "warn", schedule: "a\nb", msg: "Held" });
});

test("writes readable lines on a terminal", async () => {
  const { log, written } = await capture(true);
  log.warn({ schedule: "a" }, "Held");
  expect(stripVTControlCharacters(written())).toMatch(/^\[[\d:.]+\] WARN: Held \{"schedule":"a"\}/);
});

test.each([false, true])("writes no secret (terminal: %s)", async (isTTY) => {
  const { log, written } = await capture(isTTY);
  const cause = new Error("cannot reach postgres://duly:p@ss1@db.example/duly?password=pass2");
  const err = Object.assign(new Error("sent the-full-token", { cause }), { detail: "pass3" });
  log.error({ err, target: { secret: "pass4", headers: ["pass5"] } }, "Saw the-full-token");
  const line = written();
  expect(line).toContain("db.example");
  expect(line).not.toMatch(/the-full-token|ss\d/);
});

test("outlives a stream that fails", async () => {
  const { stream } = await capture();
  expect(() => stream.emit("error", new Error("no space left on device"))).not.toThrow();
});

test("drops lines while its reader stalls, keeps errors, and then says how many", async () => {
  const { log, stream } = await capture();
  for (let count = 0; count < 2000; count++) log.info({}, "word ".repeat(2000));
  log.error({}, "Still here");
  expect(stream.writableLength).toBeLessThan(9 * 2 ** 20);

  const entries = [];
  for await (const line of createInterface(stream)) {
    if (entries.push(JSON.parse(line)) && entries.at(-1).level === "warn") break;
  }
  const [error, { lines }] = entries.splice(-2);
  expect(error.msg).toBe("Still here");
  expect(entries.length + lines).toBe(2000);
});
