import {
  type ExecutionResult,
  getOperationAST,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
} from "graphql";
import {
  createYoga,
  isAsyncIterable,
  type Plugin,
  processRegularResult,
  type YogaServerOptions,
} from "graphql-yoga";
import type { Caller } from "../access/caller.js";
import type { Services } from "../app/services.js";
import { Context } from "../graphql/context.js";
import type { ReplyMemory } from "../graphql/reply-budget.js";
import { schema } from "../graphql/schema.js";
import { LIMITS } from "../base/limits.js";
import type { Logger } from "../base/logger.js";
import { presentErrors, refusal } from "./errors.js";
import { readParams } from "./params.js";
import { createDocumentCache, parseQuery } from "./query-limits.js";
import { replyBody } from "./reply-body.js";
import { STREAM_HEADERS, type Subscriptions } from "./subscriptions.js";
import { checkVariables } from "./variables.js";

/** What the router found out about a request before Yoga runs it. */
export interface Admission {
  admitted?: Caller;
}

export interface YogaOptions {
  services: Services;
  log: Logger;
  subscriptions: Subscriptions;
  /** Shared by all of one server's requests. */
  replyMemory: ReplyMemory;
  /** Answers every request, with Yoga's help where it is GraphQL. */
  routes: Plugin<object, Admission>;
  fetchAPI?: YogaServerOptions<Admission, object>["fetchAPI"];
}

export type Yoga = ReturnType<typeof createYoga<Admission>>;

export function createGraphQLServer(options: YogaOptions): Yoga {
  const { services, routes, fetchAPI, replyMemory } = options;
  const contexts = new WeakMap<Request, Context>();
  return createYoga<Admission>({
    schema,
    fetchAPI,
    context(admission) {
      const context = new Context(services, callerOf(admission), replyMemory);
      contexts.set(admission.request, context);
      return context;
    },
    plugins: [routes, useLimits(), useOperationChecks(), useResults(options, contexts)],
    parserAndValidationCache: {
      documentCache: createDocumentCache(),
      errorCache: { get: () => undefined, set: () => {} },
    },
    maxRequestBodySize: LIMITS.bodyBytes,
    // Each of these has its own file here. Yoga's health check has no switch, but no URL ends so.
    healthCheckEndpoint: "\n",
    cors: false,
    graphiql: false,
    logging: false,
    maskedErrors: false,
    multipart: false,
  });
}

function callerOf({ admitted }: Admission): Caller {
  if (!admitted) throw new Error("The request did not come through the router.");
  return admitted;
}

function useLimits(): Plugin {
  return {
    onRequestParse: ({ setRequestParser }) => setRequestParser(readParams),
    onParams({ params }) {
      if (params.query != null || params.extensions?.persistedQuery == null) return;
      // Clients know this very message, and then send the query's text.
      throw refusal(200, "PERSISTED_QUERY_NOT_SUPPORTED", "PersistedQueryNotSupported");
    },
    onParse: ({ setParseFn }) =>
      setParseFn((source) => parseQuery(typeof source === "string" ? source : source.body)),
  };
}

/** `checkSchedules` is the one mutation that changes nothing. */
function mayChange({ operation, selectionSet }: OperationDefinitionNode): boolean {
  const isCheck = (field: SelectionNode): boolean =>
    field.kind === Kind.FIELD && ["checkSchedules", "__typename"].includes(field.name.value);
  return operation === "mutation" && !selectionSet.selections.every(isCheck);
}

function useOperationChecks(): Plugin<Admission & Context> {
  return {
    onExecute({ args }) {
      const operation = getOperationAST(args.document, args.operationName);
      if (!operation) return;
      if (args.contextValue.caller.access !== "FULL" && mayChange(operation)) {
        throw refusal(403, "FORBIDDEN", "This token is read-only. A mutation needs the full one.");
      }
      if (args.variableValues)
        checkVariables(schema, operation, args.variableValues, args.contextValue.longLists);
    },
    onSubscribe({ args }) {
      const accept = args.contextValue.request.headers.get("accept") || "*/*";
      if (/\*\/\*|text\/event-stream/i.test(accept)) return;
      throw refusal(406, "BAD_REQUEST", "A subscription needs Accept: text/event-stream.");
    },
  };
}

/** Sends each result in pieces, and afterwards frees its share of the memory for replies. */
function useResults(
  { log, subscriptions }: YogaOptions,
  contexts: WeakMap<Request, Context>,
): Plugin<object, Admission> {
  const present = (result: ExecutionResult): ExecutionResult => presentErrors(result, log);
  return {
    onResultProcess(event) {
      const { request, result, serverContext } = event;
      const endReply = (): void => contexts.get(request)?.endReply();
      const sendAsEvents = (results: AsyncIterable<ExecutionResult>): void =>
        event.setResultProcessor((_, { Response }) => {
          const subscriber = { request, caller: callerOf(serverContext), present, endReply };
          return new Response(subscriptions.stream(results, subscriber), {
            headers: STREAM_HEADERS,
          });
        }, "text/event-stream");

      if (isAsyncIterable(result)) return sendAsEvents(result);
      if (Array.isArray(result)) return;
      if (!result.data) {
        endReply();
        event.setResult(present(result));
      } else if (event.resultProcessor === processRegularResult) {
        // Yoga passes what `stringify` returns to a Response, which takes a stream as well as text.
        const stringify = (shown: ExecutionResult): string =>
          replyBody(shown, request.signal, endReply) as string;
        event.setResult({ ...present(result), stringify });
      } else sendAsEvents(only(result));
    },
  };
}

async function* only<Item>(item: Item): AsyncIterable<Item> {
  yield item;
}
