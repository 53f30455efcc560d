import { REQUESTS, SUBSCRIPTIONS } from "./generated/operations.js";
import type { RequestMethods, SubscriptionMethods } from "./methods.js";
import { createIterators, type Iterators } from "./pages.js";
import { subscribe, type SubscribeOptions } from "./subscribe.js";
import {
  type CallArguments,
  type ClientOptions,
  createSend,
  JSON_TYPES,
  type Operation,
  readResponse,
  requestBody,
  type Requester,
  type RequestOptions,
} from "./transport.js";

/** A method for each root field, which takes that field's arguments and returns its value. */
export interface Client extends RequestMethods, SubscriptionMethods {
  /** Async iteration over every page of a connection. */
  iterate: Iterators;
  /** Runs your own query or mutation, and returns its `data`. */
  request: Requester;
  /** Runs your own subscription, and yields each `data`. It reconnects by itself. */
  subscribe: <Result = unknown, Variables = Record<string, unknown>>(
    document: Operation<Result, Variables>,
    ...call: CallArguments<NoInfer<Variables>, SubscribeOptions>
  ) => AsyncIterableIterator<Result>;
}

type AnyOperation = Operation<unknown, never>;

export function createClient(options: ClientOptions): Client {
  const send = createSend(options);

  async function request(
    document: AnyOperation,
    variables?: unknown,
    { signal }: RequestOptions = {},
  ): Promise<unknown> {
    return readResponse(await send(requestBody(document, variables), JSON_TYPES, signal), signal);
  }

  function stream(document: AnyOperation, pick: (data: unknown) => unknown) {
    return (variables?: unknown, own: SubscribeOptions = {}) =>
      subscribe(send, requestBody(document, variables), pick, own, options.signal);
  }

  const methods: Record<string, unknown> = {
    request,
    iterate: createIterators(request as Requester),
    subscribe: (document: AnyOperation, variables?: unknown, own?: SubscribeOptions) =>
      stream(document, (data) => data)(variables, own),
  };
  for (const [field, document] of Object.entries(REQUESTS)) {
    methods[field] = async (variables?: unknown, own?: RequestOptions) =>
      fieldOf(await request(document, variables, own), field);
  }
  for (const [field, document] of Object.entries(SUBSCRIPTIONS)) {
    methods[field] = stream(document, (data) => fieldOf(data, field));
  }
  return methods as unknown as Client;
}

function fieldOf(data: unknown, field: string): unknown {
  return (data as Record<string, unknown>)[field];
}
