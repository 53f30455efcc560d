import { lookup } from "node:dns/promises";
import type { Readable } from "node:stream";
import { codeOf, messageOf } from "../../base/errors.js";
import { systemClock } from "../../time/clock.js";
import { type AddressPolicy, fixedAddresses, hostOf, vetAddress } from "./address.js";
import type { Connections } from "./connections.js";
import { type Delivery, outcomeOfReply } from "./reply.js";
import type { WebhookTarget } from "./target.js";

const REPLY_BYTES_READ = 64 * 1024;

const NETWORK_FAULTS: Record<string, string> = {
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it dropped the connection",
  ENOTFOUND: "its name was not found",
  EPIPE: "it dropped the connection",
  UND_ERR_CONNECT_TIMEOUT: "connecting timed out",
  UND_ERR_SOCKET: "it dropped the connection",
};

/** All but `id` is the body, as JSON. */
export interface WebhookMessage {
  id: string;
  [field: string]: unknown;
}

/** Without a secret, the message is not signed. */
export type Destination = Pick<WebhookTarget, "url" | "headers"> & { secret: string | null };

export interface Sender {
  readonly policy: AddressPolicy;
  /** Never rejects, and resolves as soon as the signal aborts. */
  send(target: Destination, message: WebhookMessage, signal: AbortSignal): Promise<Delivery>;
  close(): Promise<void>;
}

export type Resolve = (host: string) => Promise<string[]>;

export function createSender(policy: AddressPolicy, resolve: Resolve = sharedLookups()): Sender {
  let connections: Promise<Connections> | undefined;

  async function post(
    target: Destination,
    { id, ...content }: WebhookMessage,
    signal: AbortSignal,
    progress: { httpStatus?: number },
  ): Promise<Delivery> {
    connections ??= import("./connections.js").then((loaded) => new loaded.Connections());
    const url = new URL(target.url);
    const host = hostOf(url);
    const addresses = fixedAddresses(host) ?? (await resolve(host));
    const refusals = addresses.map((address) => vetAddress(host, address, policy));
    const vetted = addresses.filter((_, index) => refusals[index] === null);
    if (vetted.length === 0) return { error: refusals[0] ?? `${host} has no address.` };

    const agent = (await connections).to(vetted);
    signal.throwIfAborted();
    const body = JSON.stringify(content);
    const headers = new Map([
      ["user-agent", "Duly"],
      ...target.headers.map(({ name, value }) => [name.toLowerCase(), value] as const),
      ["content-type", "application/json"],
      ...Object.entries(await signatureHeaders(target.secret, id, body)),
    ]);
    const reply = await agent.request({
      method: "POST",
      origin: url.origin,
      path: url.pathname + url.search,
      headers: [...headers].flat(),
      body,
      signal,
    });
    progress.httpStatus = reply.statusCode;
    const retryAfter = [reply.headers["retry-after"]].flat()[0];
    const outcome = outcomeOfReply(reply.statusCode, retryAfter, systemClock.now());
    if (outcome.error === null) await drain(reply.body);
    else reply.body.on("error", () => {}).destroy();
    return outcome;
  }

  return {
    policy,
    send: (target, message, signal) =>
      new Promise((settle) => {
        const progress = {};
        // Neither a look-up nor a connection that is being made can be interrupted.
        const abort = (): void => settle({ error: messageOf(signal.reason), ...progress });
        if (signal.aborted) return abort();
        signal.addEventListener("abort", abort);
        void post(target, message, signal, progress)
          .catch((error: unknown) => ({ error: describeFault(target, error), ...progress }))
          .then(settle)
          .finally(() => signal.removeEventListener("abort", abort));
      }),
    close: async () => (await connections)?.close(),
  };
}

let signing: Promise<typeof import("standardwebhooks")> | undefined;

async function signatureHeaders(
  secret: string | null,
  id: string,
  body: string,
): Promise<Record<string, string>> {
  if (secret === null) return {};
  const { Webhook } = await (signing ??= import("standardwebhooks"));
  const now = systemClock.now();
  return {
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now / 1000)),
    "webhook-signature": new Webhook(secret).sign(id, new Date(now), body),
  };
}

async function drain(body: Readable): Promise<void> {
  let bytes = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > REPLY_BYTES_READ) return;
  }
}

/** Names the host only: a path or query may hold a token. */
function describeFault(target: Destination, error: unknown): string {
  const code = codeOf(error) ?? "";
  const fault = code.startsWith("ERR_SSL_")
    ? `TLS could not be agreed (${code})`
    : (NETWORK_FAULTS[code] ?? messageOf(error));
  return `The call to ${new URL(target.url).host} failed: ${fault}.`;
}

/** One look-up for a host at a time: each takes one of Node's few threads until it is answered. */
function sharedLookups(): Resolve {
  const running = new Map<string, Promise<string[]>>();
  return (host) => {
    const addresses =
      running.get(host) ??
      lookup(host, { all: true })
        .then((found) => found.map(({ address }) => address))
        .finally(() => running.delete(host));
    running.set(host, addresses);
    return addresses;
  };
}
