import { expect, test } from "vitest";
import { ok, startDuly } from "../../support/harness.js";
import { job, save } from "../../support/schedules.js";

const calling = (port: number) => ({ action: { webhook: { url: `http://127.0.0.1:${port}/` } } });

test("a warning about a save is only in the reply to that save", async () => {
  const duly = await startDuly();
  expect((await save(duly, calling(1))).warnings).toEqual([]);
  expect((await save(duly, calling(2))).warnings).toMatchObject([
    { code: "SECRET_REPLACED", field: "action.webhook.secret" },
  ]);
  expect((await duly.client.schedule({ name: "job" })).warnings).toEqual([]);
  expect((await save(duly, calling(2))).warnings).toEqual([]);
});

test("a warning from saving many names its input", async () => {
  const duly = await startDuly();
  await save(duly, calling(1));
  const inputs = [job({ name: "other" }), job(calling(2))];
  expect(ok(await duly.client.saveSchedules({ inputs })).warnings).toMatchObject([
    {
      code: "SECRET_REPLACED",
      field: "inputs.1.action.webhook.secret",
      message: expect.stringMatching(/^In "job": /),
    },
  ]);
});
