import assert from "node:assert/strict";
import { test } from "node:test";
import { createTestDuly } from "duly/testing";
import { app } from "./app.js";
import { endTrial, startTrial } from "./users.js";

await test("only a user who has not paid is reminded, after eleven days", async (t) => {
  const duly = await createTestDuly(app, t);
  await startTrial(duly, "ada@example.com");
  await startTrial(duly, "bob@example.com");
  await endTrial(duly, "bob@example.com");

  const runs = await duly.advance("11d");
  assert.deepEqual(
    runs.filter(({ schedule }) => schedule === "trialReminder").map(({ payload }) => payload),
    [{ to: "ada@example.com", subject: "Your trial ends soon" }],
  );
});
