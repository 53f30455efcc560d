import { createHash, timingSafeEqual } from "node:crypto";
import { SetupError } from "../base/errors.js";
import type { Access } from "../access/caller.js";
import { refusal } from "./errors.js";

export interface Tokens {
  token?: string | undefined;
  readToken?: string | undefined;
}

export function hasToken({ token, readToken }: Tokens): boolean {
  return Boolean(token || readToken);
}

export function checkTokens({ token, readToken }: Tokens): void {
  if (token && token === readToken) {
    throw new SetupError("The full and the read-only token are the same. Give each its own value.");
  }
  if ([token, readToken].some((each) => each && !/^[!-~]([ -~]*[!-~])?$/.test(each))) {
    throw new SetupError(
      "A token cannot be sent in a header as it is. Use printable ASCII, with no space or line break at either end.",
    );
  }
}

/** Returns a function from an Authorization header to its access, which throws where it has none. */
export function createAuthenticator(tokens: Tokens): (authorization: string | null) => Access {
  checkTokens(tokens);
  if (!hasToken(tokens)) return () => "FULL";
  const full = tokens.token ? digest(tokens.token) : null;
  const readOnly = tokens.readToken ? digest(tokens.readToken) : null;

  return (authorization) => {
    const given = /^Bearer +(\S.*)$/i.exec(authorization ?? "")?.[1];
    if (given === undefined) {
      throw unauthenticated("This server needs a token. Send Authorization: Bearer <token>.");
    }
    const givenDigest = digest(given);
    const isFull = full !== null && timingSafeEqual(givenDigest, full);
    const isReadOnly = readOnly !== null && timingSafeEqual(givenDigest, readOnly);
    if (isFull) return "FULL";
    if (isReadOnly) return "READ_ONLY";
    throw unauthenticated("The token is not one of this server's.");
  };
}

/** Digests have one length, so the comparison gives away neither a token's length nor its start. */
function digest(token: string): Buffer {
  return createHash("sha256").update(token).digest();
}

function unauthenticated(message: string): Error {
  return refusal(401, "UNAUTHENTICATED", message, { "www-authenticate": 'Bearer realm="duly"' });
}
