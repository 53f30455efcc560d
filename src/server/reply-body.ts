// Writes a GraphQL result as JSON, a piece at a time. A large reply is never in memory as one text,
// and the scheduler gets the thread between its pieces.
import type { ExecutionResult } from "graphql";
import { StoredJson } from "../graphql/stored-json.js";
import { turnOfLargeReply } from "../graphql/turns.js";

const PIECE_CHARACTERS = 256 * 1024;
/** A client that reads nothing for this long is cut off, since the reply holds memory that others need. */
export const LONGEST_STALL_MS = 30_000;

/** Yields every piece but the last, which it returns. */
export function* jsonPieces({
  errors,
  data,
  extensions,
}: ExecutionResult): Generator<string, string> {
  let piece = "";

  function* write(container: object): Generator<string, void> {
    const isList = Array.isArray(container);
    piece += isList ? "[" : "{";
    let comma = "";
    for (const [key, value] of Object.entries<unknown>(container as Record<string, unknown>)) {
      if (value === undefined && !isList) continue;
      piece += isList ? comma : `${comma}${JSON.stringify(key)}:`;
      comma = ",";
      if (value instanceof StoredJson) piece += value.text;
      else if (typeof value === "object" && value !== null) yield* write(value);
      else piece += JSON.stringify(value ?? null);
      if (piece.length < PIECE_CHARACTERS) continue;
      yield piece;
      piece = "";
    }
    piece += isList ? "]" : "}";
  }

  // An error's `http` extension is an instruction to Yoga, and no part of the reply.
  const shown = errors?.map((error) => ({
    ...error.toJSON(),
    extensions: { ...error.extensions, http: undefined },
  }));
  yield* write({ errors: shown, data, extensions });
  return piece;
}

/** Text if the reply is one piece, and otherwise a stream. `onEnd` is called however it ends. */
export function replyBody(
  result: ExecutionResult,
  disconnected: AbortSignal,
  onEnd: () => void,
): string | ReadableStream<Uint8Array> {
  const pieces = jsonPieces(result);
  const first = pieces.next();
  if (first.done) {
    onEnd();
    return first.value;
  }
  let stream: ReadableStreamDefaultController<Uint8Array>;
  let isOpen = true;
  const forget = (): void => {
    isOpen = false;
    clearTimeout(stall);
    disconnected.removeEventListener("abort", end);
    pieces.return("");
    onEnd();
  };
  // A reply that ends early is not valid JSON, so no client takes it for a whole one.
  const end = (): void => {
    if (isOpen) stream.close();
    forget();
  };
  const stall = setTimeout(end, LONGEST_STALL_MS).unref();
  disconnected.addEventListener("abort", end);
  return new ReadableStream<Uint8Array>({
    start(controller) {
      stream = controller;
      stream.enqueue(Buffer.from(first.value));
      if (disconnected.aborted) end();
    },
    async pull() {
      await turnOfLargeReply();
      if (!isOpen) return;
      stall.refresh();
      const { value, done } = pieces.next();
      stream.enqueue(Buffer.from(value));
      if (done) end();
    },
    cancel: forget,
  });
}
