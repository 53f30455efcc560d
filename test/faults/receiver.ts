import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Delivery } from "./evidence.js";
import type { Member } from "./member.js";
import { randomFrom } from "./random.js";

/**
 * Logs every webhook. It refuses a few first attempts and is slow with others, so that faults find
 * work in flight. `lingerMs` keeps some second attempts open until the server that lost the first
 * one has had time to wake and report it. A few first attempts take five times that, to outlast a lease.
 */
export async function startReceiver(seed: string, lingerMs: number, members: Member[]) {
  const deliveries: Delivery[] = [];
  const random = randomFrom(seed, "receiver");

  /** Reports through any server, until one has answered. It may get there before the 202. */
  async function finish(delivery: Delivery, token: string) {
    await sleep(random.pick([0, random.between(0, 1000)]));
    delivery.answeredAt = Date.now();
    while (server.listening) {
      const url = random.pick(members).server?.url;
      const request = { signal: AbortSignal.timeout(3000) };
      const reply = url && (await fetch(`${url}/ping/${token}`, request).catch(() => null));
      if (reply && [200, 409].includes(reply.status)) return;
      await sleep(300);
    }
  }

  const server = createServer((request, response) => {
    let body = "";
    request.on("data", (chunk) => (body += chunk));
    request.on("end", () => {
      const { schedule, scheduled, attempt, payload, token } = JSON.parse(body).data;
      const delivery: Delivery = {
        id: String(request.headers["webhook-id"]),
        schedule,
        scheduled,
        attempt,
        arrivedAt: Date.now(),
        answeredAt: null,
        closedAt: null,
        status: attempt === 1 && random.chance(0.02) ? 500 : 210 + (attempt % 80),
      };
      deliveries.push(delivery);
      response.on("close", () => (delivery.closedAt ??= Date.now()));
      const usualMs = random.chance(0.2) ? random.between(0, 300) : 0;
      if (token && delivery.status !== 500) {
        delivery.status = 202;
        void finish(delivery, token);
        return void setTimeout(() => response.writeHead(202).end(), usualMs).unref();
      }
      const slowMs =
        lingerMs * (attempt === 2 ? 1 : attempt === 1 && random.chance(0.05) ? 5 : 0.2);
      setTimeout(
        () => {
          delivery.answeredAt = Date.now();
          delivery.closedAt ??= delivery.answeredAt;
          response.writeHead(delivery.status).end();
        },
        payload.slow ? slowMs : usualMs,
      ).unref();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    deliveries,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
