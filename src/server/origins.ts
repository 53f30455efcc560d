import { SetupError } from "../base/errors.js";
import { quote } from "../base/held.js";
import { refusal } from "./errors.js";
import type { Reply } from "./reply.js";

export interface OriginOptions {
  allowOrigins: readonly string[];
  hasToken: boolean;
  loopbackOnly: boolean;
}

export interface OriginPolicy {
  /** Throws for a request that a page on another origin may have caused. */
  check(request: Request): void;
  /** The request's origin, if its pages may read replies. */
  sharedWith(request: Request): string | null;
}

export function isLoopbackName(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** Each origin as a browser would write it. */
export function readOrigins(texts: readonly string[], hasToken: boolean): string[] {
  return texts.map((text) => {
    if (text === "*") {
      if (hasToken) return text;
      throw new SetupError(
        'Allowing the origin "*" would let every web page use this server. Name the origins, or set DULY_TOKEN.',
      );
    }
    const url = URL.canParse(text) ? new URL(text) : null;
    if (url && url.href === `${url.origin}/` && !text.includes("*")) return url.origin;
    throw new SetupError(`${quote(text)} is not an origin. Write it like https://app.example.com.`);
  });
}

/**
 * Without a token, reaching the port is all the proof there is, and a browser lends its reach to
 * any page. A token is never sent unasked, so with one only the reading of replies is at stake.
 */
export function createOriginPolicy(options: OriginOptions): OriginPolicy {
  const allowed = readOrigins(options.allowOrigins, options.hasToken);
  const allowedHosts = allowed.map((origin) => withoutPort(withoutScheme(origin)));
  const isAllowed = (origin: string): boolean => allowed.includes(origin) || allowed.includes("*");

  return {
    sharedWith(request) {
      const origin = allowed.length > 0 ? request.headers.get("origin") : null;
      return origin !== null && isAllowed(origin) ? origin : null;
    },

    check(request) {
      if (options.hasToken) return;
      const host = (request.headers.get("host") ?? new URL(request.url).host).toLowerCase();
      const hostname = withoutPort(host);
      // A page can point its own name at 127.0.0.1, and is then of the same origin.
      if (options.loopbackOnly && !isLoopbackName(hostname) && !allowedHosts.includes(hostname)) {
        throw forbidden(`Without a token, Duly does not answer to the host ${quote(host)}.`);
      }
      const origin = request.headers.get("origin");
      const site = request.headers.get("sec-fetch-site");
      const isOwn =
        site === null
          ? origin === null || withoutScheme(origin) === host
          : site === "same-origin" || site === "none";
      if (isOwn || (origin !== null && isAllowed(origin))) return;
      throw forbidden("Without a token, Duly does not answer a page on another origin.");
    },
  };
}

export const PREFLIGHT: Reply = {
  status: 204,
  headers: {
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": "authorization, content-type, *",
    "access-control-max-age": "600",
  },
  body: null,
};

function withoutScheme(origin: string): string {
  return origin.replace(/^https?:\/\//, "");
}

function withoutPort(host: string): string {
  return host.replace(/:\d+$/, "");
}

function forbidden(reason: string): Error {
  return refusal(403, "FORBIDDEN", `${reason} Name its origin with --allow-origin.`);
}
