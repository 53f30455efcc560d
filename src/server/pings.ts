// The `/ping/` routes, whose paths and replies are those of healthchecks.io, so that its clients
// work. They take no API token: the secret in the path is the only credential.
import { Excerpt } from "../actions/logs/excerpt.js";
import type { OpenAttempts, PingOutcome, Signal } from "../open-attempts/api.js";
import { type Reply, textReply } from "./reply.js";

/** More of a body is not read. The ping still counts, since a long log is no reason to lose a result. */
const BODY_BYTES = 1024 * 1024;
const METHODS = ["GET", "HEAD", "POST"];
const HIGHEST_EXIT_CODE = 255;
/** Duly may itself be mounted under `/ping`, so its other paths are no secrets. */
const PING_PATH =
  /\/ping\/(?!(?:graphql|healthz|readyz|metrics)\/?$)([^/.]+)(?:\/(start|fail|log|\d+))?\/?$/;

const REPLIES: Record<PingOutcome, Reply> = {
  RECORDED: plainReply(200, "OK", { "ping-body-limit": String(BODY_BYTES) }),
  UNKNOWN: plainReply(404, "not found"),
  TOO_LATE: plainReply(409, "This attempt has ended already, so the ping changed nothing."),
  TOO_MANY: plainReply(429, "rate limit exceeded", { "retry-after": "10" }),
};

/** With no line end, since a client may compare the body with "OK". */
function plainReply(status: number, body: string, headers = {}): Reply {
  const reply = textReply(status, body);
  return { status, body, headers: { ...reply.headers, ...headers } };
}

export function isPingPath(path: string): boolean {
  return PING_PATH.test(path);
}

/**
 * A ping with an empty secret or a wrong ending must fail, or its job would believe that it was
 * heard. Only a browser may mean the console of a Duly that is mounted under `/ping`.
 */
export function isMistypedPing(request: Request, path: string): boolean {
  const isBrowser = request.headers.get("accept")?.includes("text/html") ?? false;
  return path.includes("/ping/") && path.endsWith("/") && !isBrowser;
}

export async function pingReply(
  openAttempts: OpenAttempts,
  request: Request,
  path: string,
): Promise<Reply> {
  const [, secret = "", suffix] = PING_PATH.exec(path) ?? [];
  if (!METHODS.includes(request.method))
    return plainReply(405, "Send a ping by GET or POST.", { allow: METHODS.join(", ") });
  if (Number(suffix) > HIGHEST_EXIT_CODE) return plainReply(400, "invalid url format");
  return REPLIES[await openAttempts.ping(secret, signalOf(suffix), () => readLog(request))];
}

function signalOf(suffix: string | undefined): Signal {
  if (suffix === "start" || suffix === "log") return { type: suffix };
  if (suffix === undefined) return { type: "end", error: null };
  if (suffix === "fail") return { type: "end", error: "The job reported a failure." };
  const exitCode = Number(suffix);
  const error = exitCode === 0 ? null : `The job exited with code ${exitCode}.`;
  return { type: "end", error, exitCode };
}

/** Of a body that breaks off, the log is what had arrived. */
async function readLog({ method, body }: Request): Promise<Buffer> {
  const excerpt = new Excerpt();
  const reader = method === "POST" ? body?.getReader() : undefined;
  for (let room = BODY_BYTES; reader && room > 0;) {
    const chunk = (await reader.read().catch(() => null))?.value as Uint8Array | undefined;
    if (!chunk) break;
    excerpt.add(Buffer.from(chunk.subarray(0, room)));
    room -= chunk.length;
  }
  return excerpt.bytes();
}
