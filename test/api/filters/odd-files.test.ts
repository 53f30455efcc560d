// Files that once gave a wrong figure. Each is read rightly, or held with its cause.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../../src/base/package-files.js";
import { ok, startDuly } from "../../support/harness.js";
import { saveFilter, summaryOf } from "./support.js";

const pathOf = (file: string) => packageFile(`test/cases/odd-files/${file}`);
const CASES: any[] = JSON.parse(readFileSync(pathOf("expected.json"), "utf8"));

test.each(CASES)("$file", async ({ file, options, held, answer, filter, expected }) => {
  const duly = await startDuly();
  const base64 = readFileSync(pathOf(file), "base64");
  const send = (more = {}) =>
    duly.client.importFile({ collection: "orders", base64, options: { ...options, ...more } });
  if (held) {
    const message = expect.stringContaining(held.says);
    expect(await send()).toMatchObject({ __typename: "Held", field: held.field, message });
    expect(await duly.client.collection({ name: "orders" })).toBeNull();
    if (!answer) return;
  }
  ok(await send(answer));
  await saveFilter(duly, filter);
  const { totals, rows, warnings } = await summaryOf(duly, null);
  const [count, sum] = totals;
  expect(sum).toBe(expected.sum);
  expect(warnings.map(({ code }) => code)).toEqual(expected.warning ? [expected.warning] : []);
  if (expected.count) expect(Number(count)).toBe(expected.count);
  if (expected.groups)
    expect(Object.fromEntries(rows.map(({ group, values }) => [group[0], values[1]]))).toEqual(
      expected.groups,
    );
});
