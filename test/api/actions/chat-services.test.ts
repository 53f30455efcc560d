// The receivers here answer as Discord's and Mattermost's own documents and source say.
import { expect, onTestFinished, test } from "vitest";
import { createSender } from "../../../src/actions/webhook/sender.js";
import { minute } from "../../support/harness.js";
import { SECRET } from "../../support/receiver.js";
import { receiverAnswering, startWithLog } from "./support.js";

const DISCORD_WEBHOOK = `/webhooks/223704706495545344/${"made-up_".repeat(8)}`;
const MATTERMOST_HOOK = `/chat/hooks/${"a1".repeat(13)}`;

function send(url: string, content: object) {
  const sender = createSender({ allowPrivate: true, allowedHosts: [] });
  onTestFinished(() => sender.close());
  const signal = new AbortController().signal;
  return sender.send({ url, headers: [], secret: SECRET }, { id: "evt_1", ...content }, signal);
}

test.each(["", "/v6", "/v9", "/v10"])(
  "Discord's 429 at /api%s is a short wait",
  async (version) => {
    const discord = await receiverAnswering((response, { path, headers }) => {
      if (!/^DiscordBot \(\S+, [\d.]+\)$/.test(headers["user-agent"]))
        return response.writeHead(403).end();
      const isInSeconds = Number(/^\/api\/v(\d+)\//.exec(path)?.[1] ?? 6) >= 8;
      response.writeHead(429, { "retry-after": isInSeconds ? "2" : "1494" }).end();
    });
    const url = new URL(`/api${version}${DISCORD_WEBHOOK}/slack?thread_id=7`, discord.url).href;
    expect(await send(url, { text: "Hello" })).toMatchObject({
      httpStatus: 429,
      retryAfterMs: 2000,
    });
    expect(discord.deliveries[0].path).toContain(`${DISCORD_WEBHOOK}/slack?thread_id=7`);
  },
);

test("a schedule stops calling a Discord webhook that was deleted, and retries any other 404", async () => {
  const [discord, shop] = [await receiverAnswering(404), await receiverAnswering(404)];
  const duly = await startWithLog({});
  const hookAt = (path, { url }) => ({ webhook: { url: new URL(path, url).href } });
  await duly.save("discord", hookAt(`/api${DISCORD_WEBHOOK}/slack`, discord));
  await duly.save("shop", hookAt("/api/webhooks/42/billing", shop));
  await duly.advance(minute(25));

  expect(discord.deliveries).toHaveLength(1);
  expect(await duly.graphql('{ schedule(name: "discord") { state hold { reason } } }')).toEqual({
    schedule: { state: "HELD", hold: { reason: "GONE" } },
  });
  expect(shop.deliveries.map(({ path, headers }) => [path, headers["user-agent"]])).toEqual(
    Array(3).fill(["/api/webhooks/42/billing", "Duly"]),
  );
});

test("Mattermost takes a report, and any other receiver still gets its type", async () => {
  const receiver = await receiverAnswering((response, { body }) => {
    const isKnownType = !body.type || body.type.startsWith("custom_");
    response.writeHead(body.text && isKnownType ? 200 : 400).end();
  });
  const report = { type: "duly.event", data: {}, text: "3 records" };
  expect(await send(new URL(MATTERMOST_HOOK, receiver.url).href, report)).toMatchObject({
    error: null,
  });
  await send(new URL("/hooks/reports", receiver.url).href, report);
  expect(receiver.deliveries).toMatchObject([
    { verified: true, body: { text: "3 records" } },
    { verified: true, body: report },
  ]);
});
