import { spawn } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { generateSecret } from "../../../src/actions/webhook/target.js";
import { blockWith } from "../../support/manual.js";
import { SECRET } from "../../support/receiver.js";

test("the manual's receiver verifies, and handles an id once", async () => {
  const line = blockWith("docs/webhooks.md", "receiver.mjs").replace("whsec_…", SECRET);
  const receiver = spawn("sh", ["-c", `exec env ${line}`], { env: { ...process.env, PORT: "0" } });
  const sender = createSender({ allowPrivate: true, allowedHosts: [] });
  onTestFinished(() => sender.close().finally(() => receiver.kill()));
  let printed = "";
  receiver.stdout.on("data", (chunk) => (printed += chunk));
  await expect.poll(() => printed, { timeout: 20_000 }).toContain("Listening");
  const url = /http\S+/.exec(printed)[0];
  const send = async (id, secret = SECRET) => {
    const message = { id, type: "duly.event", timestamp: "", data: { schedule: id } };
    const target = { url, headers: [], secret };
    return (await sender.send(target, message, new AbortController().signal)).httpStatus;
  };

  expect(await send("forged", generateSecret())).toBe(401);
  expect([await send("a"), await send("a"), await send("b")]).toEqual([204, 204, 204]);
  await expect
    .poll(() => printed.match(/Handled .*/g), { timeout: 20_000 })
    .toEqual(["Handled duly.event for a", "Handled duly.event for b"]);
});
