import type { Caller } from "../access/caller.js";
import type { Services } from "../app/services.js";
import { consoleFileFor, consoleReply } from "./console-files.js";
import { refusal } from "./errors.js";
import { createReadiness, readinessReply } from "./health.js";
import { createMetrics } from "./metrics.js";
import { type OriginPolicy, PREFLIGHT } from "./origins.js";
import { isMistypedPing, isPingPath, pingReply } from "./pings.js";
import { asksForPlayground, playgroundReply } from "./playground.js";
import { type Reply, textReply } from "./reply.js";
import type { Subscriptions } from "./subscriptions.js";
import { createAuthenticator, hasToken, type Credentials } from "./tokens.js";

/** A reply, or the caller for whom to run the request's GraphQL. Throws a refusal. */
export type Router = (request: Request) => Promise<Caller | Reply>;

/** Routes go by the end of the path, so that Duly can be mounted under any prefix. */
export function createRouter(
  services: Services,
  credentials: Credentials,
  origins: OriginPolicy,
  subscriptions: Subscriptions,
): Router {
  const authenticate = createAuthenticator(credentials, services.tokens);
  const readiness = createReadiness(services);
  const metricsReply = createMetrics(services, readiness, () => subscriptions.count);

  function admit(request: Request): Promise<Caller> {
    origins.check(request);
    return authenticate(request);
  }

  return async (request) => {
    if (request.method === "OPTIONS" && origins.sharedWith(request) !== null) return PREFLIGHT;
    if (request.headers.get("upgrade")?.toLowerCase() === "websocket") {
      throw refusal(
        400,
        "BAD_REQUEST",
        "Duly has no WebSocket. Subscriptions are server-sent events: use graphql-sse or duly/client on /graphql.",
      );
    }
    const path = pathOf(request.url);
    if (isPingPath(path)) return pingReply(services.openAttempts, request, path);
    if (path.endsWith("/graphql") || path.endsWith("/graphql/")) {
      return asksForPlayground(request) ? playgroundReply(hasToken(credentials)) : admit(request);
    }
    if (request.method !== "GET" && request.method !== "HEAD") {
      throw refusal(405, "BAD_REQUEST", "Send GraphQL to /graphql. Other paths take only GET.", {
        allow: "GET, HEAD",
      });
    }
    if (path.endsWith("/healthz")) return textReply(200, "ok");
    if (path.endsWith("/readyz")) return readinessReply(readiness);
    if (path.endsWith("/metrics")) {
      if ((await admit(request)).prefix === null) return metricsReply();
      throw refusal(403, "FORBIDDEN", "The metrics need a token with no prefix.");
    }
    const file = isMistypedPing(request, path) ? null : consoleFileFor(path);
    return file === null ? textReply(404, "Not found.") : consoleReply(file);
  };
}

function pathOf(url: string): string {
  return /^[^/]*\/\/[^/?]*([^?#]*)/.exec(url)?.[1] || "/";
}
