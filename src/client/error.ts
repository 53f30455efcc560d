import type { HeldFragment } from "./generated/graphql.js";

export interface ResponseError {
  message: string;
  path?: (string | number)[];
  extensions?: { code?: string; [key: string]: unknown };
}

interface Details {
  status?: number;
  errors?: ResponseError[];
  held?: HeldFragment;
  cause?: unknown;
}

/** A request that failed. A Held is a result, and is thrown only by `client.iterate`. */
export class ClientError extends Error {
  override readonly name = "ClientError";
  /** The server's `extensions.code`, or NETWORK_ERROR, BAD_RESPONSE, NOT_FOUND or HELD. */
  readonly code: string;
  /** The HTTP status, where a response came. */
  readonly status: number | null;
  readonly errors: ResponseError[];
  readonly held: HeldFragment | null;

  constructor(code: string, message: string, details: Details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status ?? null;
    this.errors = details.errors ?? [];
    this.held = details.held ?? null;
  }
}
