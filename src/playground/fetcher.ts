// How the playground sends an operation: alone, with the token, and as a stream if it subscribes.
import { EventSourceParserStream } from "eventsource-parser/stream";
import { type DocumentNode, Kind, OperationTypeNode, parse, separateOperations } from "graphql";
import { createSend, JSON_TYPES } from "../client/transport.js";
import type { TokenPrompt } from "./token.js";

interface Params {
  query: string;
  operationName?: string | null | undefined;
  variables?: unknown;
}

interface Observer {
  next(result: unknown): void;
  complete(): void;
}

export interface Stream {
  subscribe(observer: Observer): { unsubscribe(): void };
}

type Fetcher = (
  params: Params,
  options?: { headers?: Record<string, string>; documentAST?: unknown },
) => Promise<unknown> | Stream;

export function createFetcher(
  prompt: TokenPrompt,
  toOwnTab: (reply: Promise<unknown>) => Stream,
): Fetcher {
  return (params, options = {}) => {
    const { headers = {} } = options;
    const { isSubscription, ...operation } = chosenOperation(params);
    const body = JSON.stringify({ ...operation, variables: params.variables });

    async function post(accept: string, signal?: AbortSignal): Promise<Response> {
      const own = Object.fromEntries(new Headers(headers));
      const withOwnHeaders = (url: string, init: RequestInit): Promise<Response> =>
        fetch(url, { ...init, headers: { ...(init.headers as typeof own), ...own } });
      for (;;) {
        const token = await prompt.token();
        const send = createSend({ url: location.pathname, token, fetch: withOwnHeaders });
        const response = await send(body, accept, signal);
        if (response.status !== 401 || "authorization" in own) return response;
        // A refused request has not run, so it is safe to send again.
        prompt.refuse(token);
      }
    }

    if (!isSubscription) {
      const reply = post(JSON_TYPES).then(resultOf).catch(failureOf);
      // GraphiQL's own request for the schema belongs to no tab, and has no parsed document.
      return "documentAST" in options ? toOwnTab(reply) : reply;
    }
    return {
      subscribe(observer) {
        const stop = new AbortController();
        void post("text/event-stream", stop.signal)
          .then((response) => readEvents(response, observer))
          .catch((error: Error) => stop.signal.aborted || observer.next(failureOf(error)))
          .then(() => stop.signal.aborted || observer.complete());
        return { unsubscribe: () => stop.abort() };
      },
    };
  };
}

/**
 * The server validates all that it is sent, so the tab's other operations and the fragments that
 * this one does not use are left out. They turn into spaces, which keeps an error's line and column.
 */
function chosenOperation({ query, operationName }: Params): Params & { isSubscription: boolean } {
  const document = parseOrNull(query);
  const operations =
    document?.definitions.filter((each) => each.kind === Kind.OPERATION_DEFINITION) ?? [];
  // GraphiQL cannot choose a nameless operation among others, nor one of two that share a name.
  const candidates = operations.filter(
    ({ name }) => operations.length === 1 || !name || name.value === operationName,
  );
  const [operation] = candidates;
  // Sent whole, so that the server says what is wrong with it.
  if (!document || !operation || candidates.length > 1 || (!operation.name && operations[1])) {
    return { query, operationName, isSubscription: false };
  }
  const needed = separateOperations(document)[operation.name?.value ?? ""]!.definitions;
  let text = query;
  for (const { loc } of document.definitions.filter((each) => !needed.includes(each))) {
    const { start, end } = loc!;
    text = text.slice(0, start) + text.slice(start, end).replace(/[^\r\n]/g, " ") + text.slice(end);
  }
  return {
    query: text,
    operationName: operation.name?.value,
    isSubscription: operation.operation === OperationTypeNode.SUBSCRIPTION,
  };
}

function parseOrNull(query: string): DocumentNode | null {
  try {
    return parse(query);
  } catch {
    return null;
  }
}

async function readEvents(response: Response, observer: Observer): Promise<void> {
  if (!response.headers.get("content-type")?.startsWith("text/event-stream")) {
    return observer.next(await resultOf(response));
  }
  const events = response
    .body!.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  await events.pipeTo(
    new WritableStream({
      write({ event, data }) {
        if (event === "next") observer.next(JSON.parse(data));
      },
    }),
  );
}

function resultOf(response: Response): Promise<unknown> {
  return response.json().catch(() => {
    throw new Error(`The reply (HTTP ${response.status}) is not a GraphQL result.`);
  });
}

function failureOf({ message }: Error): unknown {
  return { errors: [{ message }] };
}
