// HTTP requests to addresses that were vetted, on connections that are kept alive. This uses Node's
// own client, because undici takes an interim `100 Continue`, or a 204 with a length, for an error.
import type { Agent, IncomingMessage } from "node:http";
import https from "node:https";
import { isIP, type LookupFunction, type Socket } from "node:net";
import { LRUCache } from "lru-cache";
import { http } from "../../base/http.js";

const ADDRESS_SETS_KEPT = 256;
const TRY_NEXT_ADDRESS_MS = 1500;
const CONNECT_MS = 10_000;
/** Under the five seconds after which many servers close an idle connection themselves. */
const IDLE_MS = 4000;

export interface Post {
  url: URL;
  /** The URL's host is reached only at these. */
  addresses: readonly string[];
  headers: Record<string, string>;
  body: string;
  signal: AbortSignal;
}

export class Connections {
  /** One for each set of addresses. A dropped agent's connections close once they are idle. */
  private readonly agents = new LRUCache<string, Agent>({ max: ADDRESS_SETS_KEPT });

  /** Resolves with the final reply, as soon as its headers have come. */
  post({ url, addresses, headers, body, signal }: Post): Promise<IncomingMessage> {
    const client = url.protocol === "https:" ? https : http;
    const key = [url.protocol, ...addresses.toSorted()].join();
    let agent = this.agents.get(key);
    if (!agent) {
      agent = new client.Agent({
        keepAlive: true,
        timeout: IDLE_MS,
        lookup: lookupGiving(addresses),
        autoSelectFamily: true,
        autoSelectFamilyAttemptTimeout: TRY_NEXT_ADDRESS_MS,
      });
      this.agents.set(key, agent);
    }
    return new Promise((resolve, reject) => {
      const request = client.request(url, { method: "POST", agent, headers, signal }, resolve);
      request.on("socket", (socket) => {
        if (!request.reusedSocket) limitConnecting(socket, url);
      });
      request.on("error", reject);
      // A reply that switches protocols closes the request with neither an answer nor an error.
      request.on("close", () => reject(new Error("it dropped the connection")));
      request.end(body);
    });
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }
}

/** A second look-up of the host could give an address that was never vetted. */
function lookupGiving(addresses: readonly string[]): LookupFunction {
  const answer = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, _options, done) => setImmediate(done, null, answer);
}

/** The schedule's timeout may be days, which is too long to wait for a host that is not there. */
function limitConnecting(socket: Socket, { protocol }: URL): void {
  const timer = setTimeout(() => socket.destroy(new Error("connecting timed out")), CONNECT_MS);
  const stop = (): void => clearTimeout(timer);
  socket.once(protocol === "https:" ? "secureConnect" : "connect", stop).once("close", stop);
}
