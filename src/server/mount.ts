// Takes a request from a host's own server: node:http, Express or Fastify.
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { Readable } from "node:stream";

/** Fastify wraps Node's objects, and Express adds to them. */
interface HostRequest {
  raw?: IncomingMessage;
  body?: unknown;
  originalUrl?: string;
}

interface HostResponse {
  raw?: ServerResponse;
  hijack?(): void;
}

export function mount(
  listener: RequestListener,
  request: HostRequest,
  response: HostResponse,
): void {
  const incoming = request.raw ?? (request as IncomingMessage);
  const outgoing = response.raw ?? (response as ServerResponse);
  const readable = incoming.readableEnded ? withBody(incoming, request.body) : incoming;
  // Otherwise Fastify would send a reply of its own.
  response.hijack?.();
  // The console's addresses are relative, so its own must end in a slash.
  if (
    incoming.method === "GET" &&
    incoming.url === "/" &&
    request.originalUrl?.endsWith("/") === false
  ) {
    outgoing.writeHead(308, { location: `./${request.originalUrl.split("/").at(-1)}/` }).end();
  } else listener(readable, outgoing);
}

/** The host's parser has used up the stream. Its result is read again, so that every limit applies. */
function withBody(
  { method, url, headers, socket }: IncomingMessage,
  body: unknown,
): IncomingMessage {
  const isRaw = typeof body === "string" || Buffer.isBuffer(body);
  const bytes = Buffer.from(isRaw ? body : (JSON.stringify(body) ?? ""));
  return Object.assign(Readable.from([bytes], { objectMode: false }), {
    method,
    url,
    socket,
    headers: { ...headers, "content-length": String(bytes.length) },
  }) as IncomingMessage;
}
