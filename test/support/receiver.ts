import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import { createServer as createSecureServer, type ServerOptions } from "node:https";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

export const SECRET = `whsec_${Buffer.from("made up for the tests, 32 bytes.").toString("base64")}`;

export interface Delivery {
  id: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: any;
  /** Whether the standardwebhooks package accepts it under the receiver's secret. */
  verified: boolean;
}

/** A status, no answer at all, a closed connection, or whatever the function does. */
export type Answer =
  | number
  | "hang"
  | "drop"
  | ((response: ServerResponse, delivery: Delivery) => unknown);

/** A webhook receiver on loopback. It gives `answers` in turn, and then `otherwise`. */
export async function startReceiver(
  answers: Answer[] = [],
  { host = "127.0.0.1", tls = null as ServerOptions | null } = {},
) {
  const server = tls ? createSecureServer(tls) : createServer();
  server.on("request", async (request, response) => {
    const raw = await text(request).catch(() => null);
    if (raw === null) return;
    const { headers, url: path } = request;
    const verified = verifies(receiver.secret, raw, headers);
    const id = String(headers["webhook-id"]);
    const delivery = { id, path, headers, body: JSON.parse(raw), verified };
    receiver.deliveries.push(delivery);
    const answer = receiver.answers.shift() ?? receiver.otherwise;
    if (typeof answer === "function") answer(response, delivery);
    else if (answer === "drop") request.socket.destroy();
    else if (answer !== "hang") response.writeHead(answer).end();
  });
  await once(server.listen(0, host), "listening");
  const { port } = server.address() as AddressInfo;

  const receiver = {
    url: `${tls ? "https" : "http"}://${host.includes(":") ? `[${host}]` : host}:${port}/hook`,
    port,
    secret: SECRET,
    deliveries: [] as Delivery[],
    answers: [...answers],
    otherwise: 204 as Answer,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
    /** Listens on the same port again, after `close`. */
    async reopen() {
      await once(server.listen(port, host), "listening");
    },
  };
  return receiver;
}

function verifies(secret, body, headers) {
  try {
    new Webhook(secret).verify(body, headers);
    return true;
  } catch {
    return false;
  }
}
