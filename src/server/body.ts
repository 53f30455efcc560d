import { isUtf8 } from "node:buffer";
import { grouped, LIMITS } from "../base/limits.js";
import { refusal } from "./errors.js";
import { cutLongLists } from "./long-lists.js";

/** `{}` is two bytes to send and some sixty to hold, so the size of a body is not bound enough. */
const MAX_CONTAINERS = 2_000_000;
/** A client that is still sending reads no reply, so the rest of a body is read and dropped. */
const MAX_DISCARDED_BYTES = 16 * LIMITS.bodyBytes;

export async function readJsonBody(request: Request): Promise<Buffer> {
  // A form cannot send this type, and a script on another origin must ask first.
  if (!/^application\/json\s*(;[^,]*)?$/i.test(request.headers.get("content-type") ?? "")) {
    throw refusal(415, "BAD_REQUEST", "Send the request with Content-Type: application/json.");
  }
  const declared = request.headers.get("content-length");
  if (Number(declared) > LIMITS.bodyBytes) throw tooLarge();
  const reading = declared === null ? readUpToLimit(request) : request.arrayBuffer().then(toBuffer);
  const body = await reading.catch(() => {
    throw refusal(400, "BAD_REQUEST", "The request body broke off.");
  });
  if (body === null || body.length > LIMITS.bodyBytes) throw tooLarge();
  return body;
}

export function parseJson(name: string, bytes: Buffer): unknown {
  if (!isUtf8(bytes)) throw refusal(400, "BAD_REQUEST", `${name} is not valid UTF-8.`);
  const { json, containers } = cutLongLists(bytes);
  if (containers > MAX_CONTAINERS) {
    throw refusal(
      413,
      "BODY_TOO_LARGE",
      `${name} is over the limit of ${grouped(MAX_CONTAINERS)} objects and lists. Send less at a time.`,
    );
  }
  try {
    return JSON.parse(json.toString().replace(/^\uFEFF/, ""));
  } catch {
    throw refusal(400, "BAD_REQUEST", `${name} is not valid JSON.`);
  }
}

/** Yoga's Node adapter hands over a Buffer here, which needs no copy. */
function toBuffer(bytes: ArrayBuffer): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
}

async function readUpToLimit(request: Request): Promise<Buffer | null> {
  const reader = request.body?.getReader();
  if (!reader) return Buffer.alloc(0);
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= LIMITS.bodyBytes;) {
    const { done, value } = await reader.read();
    if (done) return Buffer.concat(chunks);
    chunks.push(value);
    size += value.length;
  }
  discard(reader).catch(() => {});
  return null;
}

async function discard(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<void> {
  for (let size = 0; size < MAX_DISCARDED_BYTES;) {
    const { done, value } = await reader.read();
    if (done) return;
    size += value.length;
  }
  await reader.cancel();
}

function tooLarge(): Error {
  return refusal(
    413,
    "BODY_TOO_LARGE",
    `The request body is over the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB. Send less at a time, or use duly import for a file.`,
  );
}
