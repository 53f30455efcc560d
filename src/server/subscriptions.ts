import { yieldEventLoop } from "../base/slices.js";
import { type ExecutionResult, locatedError } from "graphql";
import type { Caller } from "../access/caller.js";
import type { Tokens } from "../access/tokens.js";
import { detached } from "../base/detached.js";
import type { Logger } from "../base/logger.js";
import { Loop } from "../base/loop.js";
import { jsonPieces, LONGEST_STALL_MS } from "./reply-body.js";

/** A comment this often keeps proxies and clients from taking the stream for dead. */
const PING_MS = 12_000;
/** How long a subscription may outlast its token. */
const TOKEN_CHECK_MS = 1000;
export const STREAM_HEADERS = {
  "content-type": "text/event-stream",
  // `no-transform` keeps a host's compression from buffering the stream, and the last one nginx.
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

export interface Subscriber {
  request: Request;
  caller: Caller;
  present: (result: ExecutionResult) => ExecutionResult;
  /** Called when a message has been sent, and when the stream ends. */
  endReply: () => void;
}

/**
 * The open subscriptions, as server-sent events. Nothing is buffered here: a result is asked for
 * only when the connection has room for it, so a slow subscriber holds back its source.
 *
 * Yoga's own stream always ends with `complete`, which tells a client never to come back. Here only
 * a source that has run out does. When the server closes or fails, the stream just ends.
 */
export class Subscriptions {
  /** By the function that ends it. */
  private readonly open = new Map<() => void, Caller>();
  private readonly tokenCheck: Loop;
  private isClosed = false;

  constructor(
    private readonly tokens: Tokens,
    log: Logger,
  ) {
    this.tokenCheck = new Loop("The check of subscribers' tokens", () => this.endLapsed(), log);
  }

  get count(): number {
    return this.open.size;
  }

  stream(
    results: AsyncIterable<ExecutionResult>,
    { request, caller, present, endReply }: Subscriber,
  ): ReadableStream<Uint8Array> {
    const source = results[Symbol.asyncIterator]();
    let stream: ReadableStreamDefaultController<Uint8Array>;
    const send = (text: string): void => {
      if (this.open.has(end)) stream.enqueue(Buffer.from(text));
    };
    /** The rest of a message that is too large to send at once. */
    let pieces: Generator<string, string> | null = null;
    let stall: NodeJS.Timeout | undefined;
    const sendPiece = (from: Generator<string, string>, start = ""): void => {
      const { value, done } = from.next();
      // Stored JSON may have line breaks between its tokens, and one would end the message.
      send(start + value.replaceAll(/[\r\n]/g, "") + (done ? "\n\n" : ""));
      pieces = done ? null : from;
      clearTimeout(stall);
      if (done) endReply();
      else stall = setTimeout(end, LONGEST_STALL_MS).unref();
    };
    const sendResult = (result: ExecutionResult): void =>
      sendPiece(jsonPieces(present(result)), "event: next\ndata: ");
    const ping = setInterval(() => {
      if (!pieces && (stream.desiredSize ?? 0) > 0) send(":\n\n");
    }, PING_MS);
    const forget = (): boolean => {
      if (!this.open.delete(end)) return false;
      clearInterval(ping);
      clearTimeout(stall);
      pieces = null;
      endReply();
      request.signal.removeEventListener("abort", end);
      source.return?.().catch(() => {});
      return true;
    };
    const end = (): void => {
      if (forget()) stream.close();
    };
    const sendNext = async (): Promise<void> => {
      try {
        if (pieces) {
          const rest = pieces;
          await yieldEventLoop();
          return sendPiece(rest);
        }
        const step = await source.next();
        if (!this.open.has(end)) return endReply();
        if (!step.done) return sendResult(step.value);
        send("event: complete\ndata:\n\n");
      } catch (error) {
        sendResult({ errors: [locatedError(error, undefined)] });
      }
      end();
    };

    this.open.set(end, caller);
    if (this.open.size === 1 && !this.isClosed) this.tokenCheck.start();
    request.signal.addEventListener("abort", end);
    return new ReadableStream<Uint8Array>({
      start: (controller) => {
        stream = controller;
        // Some browsers show no response until its body has begun.
        send(":\n\n");
        if (this.isClosed || request.signal.aborted) end();
      },
      pull: () => detached(sendNext),
      cancel: () => void forget(),
    });
  }

  close(): void {
    this.isClosed = true;
    void this.tokenCheck.stop();
    for (const end of this.open.keys()) end();
  }

  /** The client reconnects, and learns from the refusal that its token is no good. */
  private async endLapsed(): Promise<number> {
    const lapsed = await this.tokens.lapsed([...this.open.values()]);
    for (const [end, caller] of this.open) if (lapsed.has(caller)) end();
    return this.open.size > 0 ? TOKEN_CHECK_MS : Infinity;
  }
}
