import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Delivery } from "./evidence.js";
import { randomFrom } from "./random.js";

/**
 * Logs every webhook. It refuses a few first attempts and is slow with others, so that faults find
 * work in flight. `lingerMs` keeps some second attempts open until the server that lost the first
 * one has had time to wake and report it. A few first attempts take five times that, to outlast a lease.
 */
export async function startReceiver(seed: string, lingerMs: number) {
  const deliveries: Delivery[] = [];
  const random = randomFrom(seed, "receiver");

  const server = createServer((request, response) => {
    let body = "";
    request.on("data", (chunk) => (body += chunk));
    request.on("end", () => {
      const { schedule, scheduled, attempt, payload } = JSON.parse(body).data;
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
