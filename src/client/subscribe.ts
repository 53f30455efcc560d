import { createParser } from "eventsource-parser";
import { ClientError } from "./error.js";
import { readResponse, readResult, type Send } from "./transport.js";

export interface SubscribeOptions {
  /** Ends the iteration without an error, as `break` does. */
  signal?: AbortSignal | undefined;
  /** Called on each connection. Changes made while disconnected are not sent, so query again here. */
  onConnect?: (connection: { reconnected: boolean }) => void;
  /** Called when a connection ends or cannot be made, before the next try. */
  onDisconnect?: (error: ClientError) => void;
}

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 10_000;
// The server sends a comment every 12 seconds, so this much silence means a dead connection.
const SILENCE_MS = 45_000;

/** Connects on the first `next()`, and again after every loss, until it is ended or refused. */
export function subscribe<Value>(
  send: Send,
  body: string,
  pick: (data: unknown) => Value,
  options: SubscribeOptions,
  clientSignal: AbortSignal | undefined,
): AsyncIterableIterator<Value> {
  const ended = new AbortController();

  async function* values(): AsyncGenerator<Value, undefined> {
    const unlink = [options.signal, clientSignal].map((signal) => forwardAbort(signal, ended));
    let connections = 0;
    let wait = FIRST_WAIT_MS;
    const connected = (): void => {
      wait = FIRST_WAIT_MS;
      const reconnected = connections++ > 0;
      options.onConnect?.({ reconnected });
    };
    try {
      while (!ended.signal.aborted) {
        try {
          for await (const data of listen(send, body, ended.signal, connected)) yield pick(data);
        } catch (error) {
          if (ended.signal.aborted) return;
          if (!(error instanceof ClientError) || !isPassing(error)) throw error;
          options.onDisconnect?.(error);
        }
        await sleep(wait * (0.5 + Math.random() / 2), ended.signal);
        wait = Math.min(2 * wait, LONGEST_WAIT_MS);
      }
    } finally {
      for (const undo of unlink) undo();
    }
  }

  const generator = values();
  return {
    next: () => generator.next(),
    // A generator's own return() would wait for the next message.
    return: () => {
      ended.abort();
      return generator.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

/** One connection's results. It always ends by throwing. */
async function* listen(
  send: Send,
  body: string,
  ended: AbortSignal,
  connected: () => void,
): AsyncGenerator {
  const connection = new AbortController();
  const unlink = forwardAbort(ended, connection);
  const orLost = async <Value>(step: Promise<Value>): Promise<Value> => {
    const silence = setTimeout(() => connection.abort(), SILENCE_MS);
    try {
      return await step;
    } catch (cause) {
      throw cause instanceof ClientError ? cause : lost(cause);
    } finally {
      clearTimeout(silence);
    }
  };
  try {
    const response = await orLost(send(body, "text/event-stream", connection.signal));
    const { status } = response;
    if (!response.body || !response.headers.get("content-type")?.includes("text/event-stream")) {
      await orLost(readResponse(response));
      throw new ClientError("BAD_RESPONSE", "The reply is not an event stream.", { status });
    }
    const reader = response.body.getReader();
    // A fetch that calls a handler in the same process may ignore the signal.
    const cancel = (): void => void reader.cancel().catch(() => {});
    connection.signal.addEventListener("abort", cancel);
    if (connection.signal.aborted) cancel();
    else if (response.ok) connected();

    const results: string[] = [];
    const decoder = new TextDecoder();
    const parser = createParser({
      onEvent: ({ event, data }) => {
        if (event !== "complete") results.push(data);
      },
    });
    for (;;) {
      const { done, value } = await orLost(reader.read());
      if (done) throw lost();
      parser.feed(decoder.decode(value, { stream: true }));
      for (const result of results.splice(0)) {
        ended.throwIfAborted();
        yield readResult(result, status);
      }
    }
  } finally {
    unlink();
    connection.abort();
  }
}

function lost(cause?: unknown): ClientError {
  return new ClientError("NETWORK_ERROR", "The subscription's connection ended.", { cause });
}

function isPassing({ code, status }: ClientError): boolean {
  if (code === "NETWORK_ERROR" || code === "INTERNAL_SERVER_ERROR") return true;
  return status !== null && (status >= 500 || status === 408 || status === 429);
}

function forwardAbort(from: AbortSignal | undefined, to: AbortController): () => void {
  const abort = (): void => to.abort();
  if (from?.aborted) abort();
  from?.addEventListener("abort", abort);
  return () => from?.removeEventListener("abort", abort);
}

function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}
