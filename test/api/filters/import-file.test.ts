import { expect, test } from "vitest";
import { startDuly } from "../../support/harness.js";
import { stored } from "./support.js";

const TEXT = "id;date;name\r\n1;2026-03-05;Café\r\n";

test.each([
  ["UTF-8", Buffer.from(`\uFEFF${TEXT}`)],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["Windows-1252", Buffer.from(TEXT, "latin1"), { encoding: "windows-1252" }],
])("importFile reads a file saved as %s", async (_, bytes, options = {}) => {
  const duly = await startDuly();
  const base64 = bytes.toString("base64").replace(/.{20}/g, "$&\n");
  expect(await duly.client.importFile({ collection: "orders", base64, options })).toMatchObject({
    added: 1,
  });
  expect(await stored(duly)).toMatchObject([{ key: "1", data: { name: "Café" } }]);
});

test("importFile holds what is not base64, and a file over the limit", async () => {
  const { client } = await startDuly();
  const send = (base64: string) => client.importFile({ collection: "orders", base64 });
  for (const wrong of [TEXT, "data:text/csv;base64,aWQ=", "aWQ=aWQ=", "aWQsa"])
    expect(await send(wrong)).toMatchObject({ reason: "INVALID", field: "base64" });
  expect(await send("A".repeat(16_000_004))).toMatchObject({
    reason: "OUT_OF_RANGE",
    field: "base64",
  });
  expect(await client.collection({ name: "orders" })).toBeNull();
});
