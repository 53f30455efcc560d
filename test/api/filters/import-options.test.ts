import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterEach, describe, expect, test } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { ok, startDuly } from "../../support/harness.js";
import { cleanUp, runCommand } from "../../support/process.js";
import {
  ALL_OF_2026,
  type Duly,
  keysOf,
  live,
  march,
  run,
  saveFilter,
  stored,
  summaryOf,
} from "./support.js";

const pathOf = (file: string) => packageFile(`test/cases/files/${file}`);
const CASES: any[] = JSON.parse(readFileSync(pathOf("expected.json"), "utf8"));
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

function importCommand(duly: Duly, file: string, options: object) {
  const flags = Object.entries(options).map(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
    return value === true ? flag : `${flag}=${String(value)}`;
  });
  return runCommand(["import", pathOf(file), "--collection=orders", "--db", duly.db, ...flags]);
}

/** Each imports a file, and returns the codes of its warnings. */
const WAYS = {
  async importFile(duly: Duly, file: string, options: object) {
    const base64 = readFileSync(pathOf(file), "base64");
    return codesOf(ok(await duly.client.importFile({ collection: "orders", base64, options })));
  },
  async "duly import"(duly: Duly, file: string, options: object) {
    const { status, stderr } = await importCommand(duly, file, options);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("options.");
    return stderr.match(/(?<=^Warning \()\w+/gm) ?? [];
  },
};

afterEach(cleanUp);

describe.each(Object.entries(WAYS))("%s", (_, importOne) => {
  test.each(CASES)("$file, case %#", async (expected) => {
    const { options, where, decimalMark, window = ALL_OF_2026 } = expected;
    const duly = await startDuly();
    const codes: string[] = [];
    for (const file of [expected.file, ...(expected.then ?? [])])
      codes.push(...(await importOne(duly, file, options)));
    await saveFilter(duly, { window, where: [where], decimalMark });
    const result = await run(duly);
    if (expected.held) return expect(result).toMatchObject({ reason: expected.held });

    expect(result.count).toBe(expected.count ?? expected.keys.length);
    if (expected.keys) expect(keysOf(await live(duly, march(10))).sort()).toEqual(expected.keys);
    if (expected.warning) expect([...codes, ...codesOf(result)]).toContain(expected.warning);
    else expect(codes).toEqual([]);
    const sum = { measures: [{ op: "SUM", field: where.field }] };
    if (expected.sum) expect((await summaryOf(duly, sum)).totals).toEqual([expected.sum]);
  });
});

test("replace deletes what the file lacks, unless that may be a mistake", async () => {
  const duly = await startDuly();
  const options = { replace: true, skipIncomplete: true };
  const send = (text: string) => duly.client.importRecords({ collection: "orders", text, options });
  await send("id,date\na,2026-03-02\nb,2026-03-03\nc,2026-03-04");
  for (const text of [
    "id,date\n",
    "[]",
    "id,date\n,2026-03-02",
    "id,date\na,2026-03-02\nb,Pending",
  ])
    expect(await send(text), text).toMatchObject({ __typename: "Held", field: "options.replace" });
  expect(keysOf(await stored(duly))).toEqual(["a", "b", "c"]);

  const changes = await send("id,date\na,2026-03-02\n,2026-03-03\nd,2026-03-05\nTotal,");
  expect(changes).toMatchObject({ added: 1, unchanged: 1, deleted: 2 });
  expect(codesOf(ok(changes))).toEqual(["ROWS_LEFT_OUT", "ROWS_LEFT_OUT"]);
  expect(keysOf(await stored(duly))).toEqual(["a", "d"]);

  const flags = { replace: true, keyFields: '"id",Amount' };
  expect((await importCommand(duly, "unknown-field.csv", flags)).stdout).toBe(
    "Imported into orders: 2 added, 0 changed, 0 unchanged, 2 deleted.\n",
  );
  expect(keysOf(await stored(duly))).toEqual(["1/250.00", "2/20.00"]);
});

test("importFile refuses what unpacks to over 100 MB", async () => {
  const { client } = await startDuly();
  const base64 = Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(1e6)))).toString("base64");
  expect(await client.importFile({ collection: "orders", base64 })).toMatchObject({
    reason: "OUT_OF_RANGE",
    message: expect.stringContaining("100 MB"),
  });
  expect(await client.collection({ name: "orders" })).toBeNull();
});
