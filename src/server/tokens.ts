// Finds out who a request is from: one of the two fixed tokens, a stored one, or the host's sign-in.
import { createHash, timingSafeEqual } from "node:crypto";
import { BUILT_IN, type Caller } from "../access/caller.js";
import { type Authorize, callerOfGrant } from "../access/scope.js";
import { looksLikeStoredToken, type Tokens } from "../access/tokens.js";
import { SetupError } from "../base/errors.js";
import { refusal } from "./errors.js";

export interface Credentials {
  token?: string | undefined;
  readToken?: string | undefined;
  authorize?: Authorize | undefined;
}

/** `authorize` counts as one. */
export function hasToken({ token, readToken, authorize }: Credentials): boolean {
  return Boolean(token || readToken || authorize);
}

export function checkTokens({ token, readToken, authorize }: Credentials): void {
  if (token && token === readToken) {
    throw new SetupError("The full and the read-only token are the same. Give each its own value.");
  }
  if ([token, readToken].some((each) => each && !/^[!-~]([ -~]*[!-~])?$/.test(each))) {
    throw new SetupError(
      "A token cannot be sent in a header as it is. Use printable ASCII, with no space or line break at either end.",
    );
  }
  if (authorize !== undefined && typeof authorize !== "function")
    throw new SetupError("authorize must be a function from a request to a grant, or to null.");
}

/** Returns a function from a request to its caller, which throws where it has none. */
export function createAuthenticator(
  credentials: Credentials,
  stored: Tokens,
): (request: Request) => Promise<Caller> {
  checkTokens(credentials);
  const fixed = (["token", "readToken"] as const).flatMap((name) => {
    const secret = credentials[name];
    return secret ? [{ digest: digest(secret), caller: BUILT_IN[name] }] : [];
  });

  async function byToken(given: string): Promise<Caller | null> {
    const givenDigest = digest(given);
    const [match] = fixed.filter((each) => timingSafeEqual(givenDigest, each.digest));
    return match?.caller ?? (looksLikeStoredToken(given) ? stored.callerOf(given) : null);
  }

  return async (request) => {
    const given = /^Bearer +(\S.*)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
    // A tenant keeps to its prefix also on a server that was started without a token.
    if (!hasToken(credentials) && !looksLikeStoredToken(given ?? "")) return BUILT_IN.anonymous;
    let caller = given === undefined ? null : await byToken(given);
    if (!caller || stored.hasExpired(caller)) {
      const grant = await credentials.authorize?.(request);
      if (grant) caller = callerOfGrant(grant);
    }
    if (caller && !stored.hasExpired(caller)) return caller;
    if (caller) throw unauthenticated("The token or sign-in has expired.");
    throw unauthenticated(
      given === undefined
        ? "This server needs a token. Send Authorization: Bearer <token>."
        : "The token is not one of this server's.",
    );
  };
}

/** Digests have one length, so the comparison gives away neither a token's length nor its start. */
function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function unauthenticated(message: string): Error {
  return refusal(401, "UNAUTHENTICATED", message, { "www-authenticate": 'Bearer realm="duly"' });
}
