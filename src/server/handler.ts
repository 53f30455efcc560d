// Duly over HTTP, with no port of its own: GraphQL, the console, health checks and metrics.
// It speaks plain HTTP, and limits each request's size and work, but not the rate of requests.
import type { RequestListener } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { locatedError } from "graphql";
import type { Plugin } from "graphql-yoga";
import { TRUSTED } from "../access/caller.js";
import type { Services } from "../app/services.js";
import { detached } from "../base/detached.js";
import type { Logger } from "../base/logger.js";
import { stopwatch } from "../time/clock.js";
import { presentErrors } from "./errors.js";
import { createOriginPolicy, type OriginPolicy } from "./origins.js";
import { errorReply, type Reply } from "./reply.js";
import { createRouter, type Router } from "./routes.js";
import { Subscriptions } from "./subscriptions.js";
import { hasToken, type Credentials } from "./tokens.js";
import type { Admission, Yoga, YogaOptions } from "./yoga.js";

export interface HandlerOptions extends Credentials {
  services: Services;
  log: Logger;
  allowOrigins?: readonly string[] | undefined;
  /** The server listens on loopback, so without a token any other `Host` is foreign. */
  loopbackOnly: boolean;
}

export interface Handler {
  fetch: (request: Request) => Promise<Response>;
  listener: RequestListener;
  /** For the client in this process: GraphQL with full access and no token. */
  trustedFetch: (input: Request | string | URL, init?: RequestInit) => Promise<Response>;
  /** Ends every subscription. */
  close(): void;
  /** Waits, for at most this long, until no GraphQL request is under way. */
  settled(waitMs: number): Promise<void>;
}

export function createHandler(options: HandlerOptions): Handler {
  const { services, log, allowOrigins = [], loopbackOnly } = options;
  const subscriptions = new Subscriptions(services.tokens, log);
  const origins = createOriginPolicy({ allowOrigins, hasToken: hasToken(options), loopbackOnly });
  const router = createRouter(services, options, origins, subscriptions);
  const underWay = { requests: 0 };
  const routes = useRoutes(router, origins, underWay, log);
  const shared = { services, log, subscriptions, routes, replyMemory: { bytes: 0 } };

  // Yoga's own Response is faster on a socket, but another server may insist on the real one.
  const forNode = onFirstUse(() => shared, underWay);
  const forFetch = onFirstUse(
    () => ({ ...shared, fetchAPI: { Response, ReadableStream } }),
    underWay,
  );
  const answer = (request: Request, admission: Admission): Promise<Response> =>
    detached(async () => (await forFetch()).handleRequest(request, admission));

  return {
    fetch: (request) => answer(request, {}),
    trustedFetch: (input, init) => answer(new Request(input, init), { admitted: TRUSTED }),
    listener: (request, response) =>
      void detached(async () => (await forNode()).requestListener(request, response)).catch(
        (error: unknown) => {
          log.error({ err: error }, "A request failed");
          response.destroy();
        },
      ),
    close: () => subscriptions.close(),
    async settled(waitMs) {
      const deadline = stopwatch() + waitMs;
      while (underWay.requests > 0 && stopwatch() < deadline) await sleep(5);
    },
  };
}

/** The API is a third of the start-up, and a process that only runs tasks never needs it. */
function onFirstUse(
  options: () => YogaOptions,
  underWay: { requests: number },
): () => Promise<Yoga> {
  let yoga: Promise<Yoga> | undefined;
  async function load(): Promise<Yoga> {
    underWay.requests++;
    try {
      return (await import("./yoga.js")).createGraphQLServer(options());
    } finally {
      underWay.requests--;
    }
  }
  return () => (yoga ??= load());
}

function useRoutes(
  route: Router,
  origins: OriginPolicy,
  underWay: { requests: number },
  log: Logger,
): Plugin<object, Admission> {
  function failureReply(error: unknown): Reply {
    const failure = locatedError(error, undefined);
    return errorReply(presentErrors({ errors: [failure] }, log).errors?.[0] ?? failure);
  }

  return {
    async onRequest(event) {
      const { request, serverContext, fetchAPI, requestHandler } = event;
      let outcome: Awaited<ReturnType<Router>>;
      try {
        outcome = serverContext.admitted ?? (await route(request));
      } catch (error) {
        outcome = failureReply(error);
      }

      let response: Response;
      if ("actor" in outcome) {
        serverContext.admitted = outcome;
        underWay.requests++;
        try {
          response = await requestHandler(request, serverContext);
        } finally {
          underWay.requests--;
        }
      } else {
        const { status, headers, body } = outcome;
        const init = { status, headers: { ...headers } };
        response = new fetchAPI.Response(request.method === "HEAD" ? null : body, init);
      }

      const origin = origins.sharedWith(request);
      if (origin !== null) {
        response.headers.set("access-control-allow-origin", origin);
        response.headers.append("vary", "origin");
      }
      event.endResponse(response);
    },
  };
}
