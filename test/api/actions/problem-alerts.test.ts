import { expect, test } from "vitest";
import { scriptsFolder } from "../../cli/support.js";
import { minute, ok, scratchFolder, startDuly } from "../../support/harness.js";
import { startMailServer } from "../../support/mail-server.js";
import { startWithAlerts } from "../../support/problems.js";
import { SECRET } from "../../support/receiver.js";
import { failing, job, save } from "../../support/schedules.js";
import { receiverAnswering, SOON } from "./support.js";

const DAY = 24 * 60;
const WORK = { action: { task: "work" }, maxAttempts: 1 };

/** `texts` gives the chat's messages without their times. */
async function startWithChat(options = {}) {
  const [chat, program] = [await receiverAnswering(), await receiverAnswering()];
  const notify = [`slack+${chat.url}`, program.url];
  const duly = await startDuly({ notify, notifySecret: SECRET, ...options });
  const texts = () => chat.deliveries.map(({ body }) => body.text.replace(/^\S+ UTC /, ""));
  return { duly, texts, types: () => program.deliveries.map(({ body }) => body.type) };
}

test("a job that fails every minute sends a chat two messages, and a program one for each event", async () => {
  const work = ({ scheduled }) => scheduled <= minute(24) && failing();
  const { duly, texts, types } = await startWithChat({ tasks: { work } });
  await save(duly, { ...WORK, cadence: { every: "1m" }, catchUp: "LATEST" });
  // Alerts keep real time, so in one step both could be gathered into one message.
  await duly.advance(minute(1));
  await duly.advance(minute(30));
  await expect
    .poll(texts, SOON)
    .toEqual([
      'Schedule "job" has an event that failed for good: no luck',
      'Schedule "job" has recovered: What failed was made up for or dismissed.',
    ]);
  expect(types()).toEqual([...Array(24).fill("duly.event.failed"), "duly.schedule.recovered"]);
});

test("people are reminded of an open problem after a day, and programs are not", async () => {
  const { duly, texts, types } = await startWithChat({ tasks: { work: failing } });
  await save(duly, { ...WORK, cadence: { once: minute(1) } });
  await duly.advance(minute(DAY));
  await duly.advance(minute(DAY + 1));
  await expect
    .poll(texts, SOON)
    .toEqual([
      expect.stringContaining("failed for good"),
      expect.stringMatching(/^Schedule "job" still has a problem: Its event due/),
    ]);
  expect(types()).toEqual(["duly.event.failed"]);
});

test("an outage that leaves many problems sends a mailbox one message", async () => {
  const { url, messages } = await startMailServer();
  const duly = await startDuly({ notify: `${url}&to=ops@example.com` });
  const payout = { cadence: { once: minute(1) }, catchUp: "FUTURE_ONLY" };
  const inputs = Array.from({ length: 150 }, (_, index) => job({ ...payout, name: `${index}` }));
  ok(await duly.client.saveSchedules({ inputs }));
  await duly.advance(minute(10), true);
  expect(messages).toMatchObject([{ headers: { subject: "[Duly] 150 schedules missed work" } }]);
});

test("a command's output alerts under alertOnOutput, and a failure quotes its log only if asked", async () => {
  const commands = scriptsFolder(
    { chatty: "echo one; echo two", silent: "echo", broken: "echo one; echo two; exit 1" },
    scratchFolder(),
  );
  const run = async (options) => {
    const { duly, receiver } = await startWithAlerts({ commands, ...options });
    for (const name of ["chatty", "silent", "broken"])
      await save(duly, {
        name,
        maxAttempts: 1,
        action: { command: { name, alertOnOutput: true } },
      });
    await save(duly, { name: "unasked", action: { command: { name: "chatty" } } });
    await duly.advance(minute(10));
    const entries = receiver.deliveries.map(({ body: { type, data } }) => [
      data.schedule,
      [type, data.output ?? data.log],
    ]);
    return Object.fromEntries(entries);
  };
  expect(await run({})).toEqual({
    chatty: ["duly.event.output", "one\ntwo"],
    broken: ["duly.event.failed", undefined],
  });
  expect(await run({ notifyLogLines: 1 })).toEqual({
    chatty: ["duly.event.output", "one\ntwo"],
    broken: ["duly.event.failed", "two"],
  });
});
