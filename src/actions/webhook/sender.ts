// Sends one signed message to a receiver, for a schedule's webhook or for an alert.
import { lookup } from "node:dns/promises";
import type { Readable } from "node:stream";
import { codeOf, messageOf } from "../../base/errors.js";
import { systemClock } from "../../time/clock.js";
import { type AddressPolicy, fixedAddresses, hostOf, vetAddress } from "./address.js";
import { encodeBody, currentDiscordPath, DISCORD_USER_AGENT, isDiscordUrl } from "./chats.js";
import type { Connections } from "./connections.js";
import { type Delivery, outcomeOfReply } from "./reply.js";
import type { WebhookTarget } from "./target.js";

const REPLY_BYTES_READ = 64 * 1024;

const UNKNOWN_AUTHORITY =
  "its certificate is not from a known authority. For a private one, set NODE_EXTRA_CA_CERTS";
const NETWORK_FAULTS: Record<string, string> = {
  EAI_AGAIN: "its name could not be looked up",
  ECONNREFUSED: "it refused the connection",
  ECONNRESET: "it dropped the connection",
  ENOTFOUND: "its name was not found",
  EPIPE: "it dropped the connection",
  EPROTO: "TLS could not be agreed",
  ERR_TLS_CERT_ALTNAME_INVALID: "its certificate is for another name",
  ETIMEDOUT: "connecting timed out",
  DEPTH_ZERO_SELF_SIGNED_CERT: UNKNOWN_AUTHORITY,
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_AUTHORITY,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_AUTHORITY,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_AUTHORITY,
};

/** All but `id` is the body, as JSON. */
export interface WebhookMessage {
  id: string;
  [field: string]: unknown;
}

/** Without a secret, the message is not signed. */
export type Destination = Pick<WebhookTarget, "url" | "headers"> & {
  secret: string | null;
  /** It is Discord, whatever its URL looks like. */
  isDiscord?: boolean;
};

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
    progress: { answered?: Delivery },
  ): Promise<Delivery> {
    connections ??= import("./connections.js").then((loaded) => new loaded.Connections());
    const url = new URL(target.url);
    const host = hostOf(url);
    const addresses = fixedAddresses(host) ?? (await resolve(host));
    const refusals = addresses.map((address) => vetAddress(host, address, policy));
    const vetted = addresses.filter((_, index) => refusals[index] === null);
    if (vetted.length === 0) return { error: refusals[0] ?? `${host} has no address.` };

    const isDiscord = target.isDiscord || isDiscordUrl(url);
    if (isDiscord) url.pathname = currentDiscordPath(url.pathname);
    const body = encodeBody(url, content);
    const headers = {
      "user-agent": isDiscord ? DISCORD_USER_AGENT : "Duly",
      ...Object.fromEntries(target.headers.map(({ name, value }) => [name.toLowerCase(), value])),
      "content-type": "application/json",
      ...(await signatureHeaders(target.secret, id, body)),
    };
    const pool = await connections;
    signal.throwIfAborted();
    const reply = await pool.post({ url, addresses: vetted, headers, body, signal });
    const { statusCode = 0, headers: replyHeaders } = reply;
    const outcome = outcomeOfReply(statusCode, replyHeaders["retry-after"], systemClock.now());
    // Discord's 404 means that the webhook was deleted, and it bans an address that keeps calling.
    if (isDiscord && statusCode === 404) Object.assign(outcome, { final: true, gone: true });
    progress.answered = outcome;
    if (outcome.error === null) await drain(reply);
    else reply.destroy();
    return outcome;
  }

  return {
    policy,
    send: (target, message, signal) =>
      new Promise((settle) => {
        // The status is the receiver's answer. It stands even if the body then stalls or breaks.
        const progress: { answered?: Delivery } = {};
        // A look-up cannot be interrupted, so an abort does not wait for `post` to end.
        const abort = (): void => settle(progress.answered ?? { error: messageOf(signal.reason) });
        if (signal.aborted) return abort();
        signal.addEventListener("abort", abort);
        void post(target, message, signal, progress)
          .catch((error: unknown) => progress.answered ?? { error: describeFault(target, error) })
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
