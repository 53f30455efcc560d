import { expect, test } from "vitest";
import { uploadWith } from "../../src/console/filters/upload-memory.js";
import { stored } from "../api/filters/support.js";
import { startDuly } from "../support/harness.js";

const prefixed = (options: object) =>
  Object.fromEntries(
    Object.entries(options).map(([name, value]) => [`options.${name}`, String(value)]),
  );

async function upload(file: Buffer | string, last: object, typed: object = {}) {
  const duly = await startDuly();
  const base64 = Buffer.from(file).toString("base64");
  const outcome = await uploadWith(prefixed(typed), prefixed(last), (values) => {
    const options = Object.entries(values).map(([name, value]) => [
      name.slice(8),
      value === "true" || value,
    ]);
    return duly.client.importFile({
      collection: "orders",
      base64,
      options: Object.fromEntries(options),
    });
  });
  return { ...outcome, records: () => stored(duly) };
}

const LAST = { encoding: "windows-1250", contentKeys: true, dateOrder: "MDY" };

test("a file that settles every question takes no remembered option", async () => {
  const { records, remembered } = await upload("id,date,name\n7,14/03/2026,Žižka", LAST);
  expect(await records()).toMatchObject([
    { key: "7", time: "2026-03-14", data: { name: "Žižka" } },
  ]);
  expect(remembered).toEqual(prefixed({ encoding: "windows-1250", dateOrder: "MDY" }));
});

test("a file that leaves them open takes each", async () => {
  const { records, reused } = await upload(
    Buffer.from("date,name\n04/03/2026,Dvo\xF8\xE1k", "latin1"),
    LAST,
  );
  expect(await records()).toMatchObject([{ time: "2026-04-03", data: { name: "Dvořák" } }]);
  expect(reused).toEqual(prefixed(LAST));
});

test("the last key column is used if the file has it, and what is typed goes first", async () => {
  const keyOf = async (file, typed?) =>
    (await (await upload(file, { keyField: "ref" }, typed)).records())[0].key;
  expect(await keyOf("id,ref,date\n7,a,2026-03-04")).toBe("a");
  expect(await keyOf("id,date\n7,2026-03-04")).toBe("7");
  expect(await keyOf("id,ref,date\n7,a,2026-03-04", { rowKeys: true })).toBe("1");
});

test("what deletes is not remembered, and a Held that no option answers is shown", async () => {
  const span = { replaceFrom: "2026-03-01", replaceTo: "2026-03-31" };
  expect((await upload("id,date\n7,2026-03-04", {}, span)).remembered).toEqual({});
  expect((await upload("id,date\n7,2026-02-30", LAST)).result).toMatchObject({ field: "text" });
});
