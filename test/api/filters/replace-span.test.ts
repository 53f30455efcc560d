import { afterEach, expect, test } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { startDuly } from "../../support/harness.js";
import { cleanUp, runCommand } from "../../support/process.js";
import { keysOf, save, stored } from "./support.js";

afterEach(cleanUp);

const WEEK = { replaceFrom: "2026-03-09", replaceTo: "2026-03-15" };
const CORRECTED = "id,date\nkept,2026-03-10\nnew,2026-03-20\n";

async function startWith(times: Record<string, string>) {
  const duly = await startDuly();
  await save(
    duly,
    Object.entries(times).map(([key, time]) => ({ key, time })),
  );
  const send = (options: object, text = CORRECTED) =>
    duly.client.importRecords({ collection: "orders", text, options });
  return { duly, send, keys: async () => keysOf(await stored(duly)) };
}

test("a span deletes the records in it that the file lacks, and no others", async () => {
  const { send, keys } = await startWith({
    before: "2026-03-08",
    first: "2026-03-09",
    kept: "2026-03-10",
    midweek: "2026-03-12T12:00:00Z",
    last: "2026-03-15",
    after: "2026-03-16",
  });
  expect(await send(WEEK)).toMatchObject({ added: 1, changed: 1, deleted: 3 });
  expect(await keys()).toEqual(["before", "kept", "after", "new"]);
});

test("a record at the edge of the span needs a zone, or instants", async () => {
  const { send, keys } = await startWith({
    sunday: "2026-03-08T22:59:59Z",
    monday: "2026-03-08T23:00:00Z",
    next: "2026-03-15T23:00:00Z",
  });
  expect(await send(WEEK)).toMatchObject({ reason: "AMBIGUOUS", field: "options.timeZone" });
  expect(await keys()).toEqual(["sunday", "monday", "next"]);
  expect(await send({ ...WEEK, timeZone: "Europe/Berlin" })).toMatchObject({ deleted: 1 });
  expect(await keys()).toEqual(["sunday", "kept", "next", "new"]);
  await send({ replaceFrom: "2026-03-08T22:59:59Z", replaceTo: "2026-03-15T23:00:00Z" });
  expect(await keys()).toEqual(["kept", "next", "new"]);
});

test("a span that may be a mistake is held, and deletes nothing", async () => {
  const { send, keys } = await startWith({ old: "2026-03-11" });
  for (const [options, field, text] of [
    [{ replaceFrom: "2026-03-09" }, "options.replaceTo"],
    [{ replaceTo: "2026-03-15" }, "options.replaceFrom"],
    [{ ...WEEK, replaceFrom: "09/03/2026" }, "options.replaceFrom"],
    [{ ...WEEK, replaceTo: "2026-03-08" }, "options.replaceTo"],
    [{ ...WEEK, replace: true }, "options.replace"],
    [WEEK, "options.replaceFrom", "id,date\n"],
    [{ ...WEEK, skipIncomplete: true }, "options.replaceFrom", `${CORRECTED}old,\n`],
  ] as const)
    expect(await send(options, text)).toMatchObject({ __typename: "Held", field });
  expect(await keys()).toEqual(["old"]);
});

test("duly import takes a span", async () => {
  const { duly, keys } = await startWith({ early: "2025-12-31", gone: "2026-01-01" });
  const { stdout } = await runCommand([
    "import",
    packageFile("test/cases/files/dotted-dates.csv"),
    "--collection=orders",
    "--db",
    duly.db,
    "--replace-from=2026-01-01",
    "--replace-to=2026-01-31",
  ]);
  expect(stdout).toContain(", 1 deleted.");
  expect(await keys()).toContain("early");
});
