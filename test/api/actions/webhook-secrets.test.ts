import { expect, test } from "vitest";
import { minute, ok, startDuly } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, startWithLog, TOKENS } from "./support.js";

test("a save to another origin says what did not follow", async () => {
  const duly = await startWithLog();
  const headers = [{ name: "Authorization", value: "Bearer hunter2" }];
  const warningsOf = async (webhook) => (await duly.save("job", { webhook })).warnings;
  expect(await warningsOf({ url: "https://a.example/1", headers })).toEqual([]);
  expect(await warningsOf({ url: "https://a.example/2" })).toEqual([]);
  const warnings = await warningsOf({ url: "https://a.example:8443/2" });
  expect(warnings).toMatchObject([
    { code: "SECRET_REPLACED", field: "action.webhook.secret" },
    { code: "HEADERS_DROPPED", field: "action.webhook.headers" },
  ]);
  expect(JSON.stringify(warnings)).not.toContain("hunter2");
  expect(await warningsOf({ url: "https://b.example", secret: SECRET })).toEqual([]);
});

test("a secret URL shows only its origin, and saving that keeps it", async () => {
  const receiver = await receiverAnswering();
  const { origin } = new URL(receiver.url);
  const duly = await startWithLog({ ...TOKENS, loopbackOnly: true });
  const query = '{ schedule(name: "job") { definition { action { webhook { url secretUrl } } } } }';
  const seenWith = async (token) =>
    (await duly.readAs(token, query)).schedule.definition.action.webhook;
  const shown = { url: origin, secretUrl: true };
  expect(await duly.trySave("job", { webhook: shown })).toMatchObject({
    reason: "MISSING",
    field: "action.webhook.url",
  });

  const url = `${receiver.url}/T000?key=hunter2`;
  await duly.save("job", { webhook: { url: receiver.url, secretUrl: true } });
  await duly.save("job", { webhook: { url } });
  expect(await seenWith(TOKENS.readToken)).toEqual(shown);
  await duly.save("job", { webhook: shown });
  expect(await seenWith(TOKENS.token)).toEqual({ url, secretUrl: true });
  await duly.advance(minute(10));
  expect(receiver.deliveries).toMatchObject([{ path: "/hook/T000?key=hunter2" }]);

  await duly.save("job", { webhook: { url, secretUrl: false } });
  expect(await seenWith(TOKENS.readToken)).toEqual({ url, secretUrl: false });
});

test("marking a URL as secret takes the earlier URLs out of the record of changes", async () => {
  const { client } = await startDuly();
  for (const [path, secretUrl] of [
    ["first-key", false],
    ["second-key", false],
    ["third-key", true],
  ] as const) {
    const action = { webhook: { url: `https://chat.example/${path}`, secretUrl } };
    const input = { name: "job", cadence: { every: "1d" }, catchUp: "REPLAY", action } as const;
    ok(await client.saveSchedule({ input }));
  }
  const { nodes } = await client.changes();
  expect(nodes).toHaveLength(3);
  expect(JSON.stringify(nodes)).not.toContain("-key");
  expect(nodes[0].after).toMatchObject({ action: { webhook: { url: "https://chat.example" } } });
});
