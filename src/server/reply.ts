import type { GraphQLError } from "graphql";

/** A response as plain data, so that a route need not know which `Response` class is in use. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer> | null;
}

export function textReply(status: number, text: string): Reply {
  const headers = { "content-type": "text/plain; charset=utf-8", "cache-control": "no-store" };
  return { status, headers, body: `${text}\n` };
}

export function errorReply(error: GraphQLError): Reply {
  const { http, ...extensions } = error.extensions;
  return {
    status: http?.status ?? 500,
    headers: { "content-type": "application/json; charset=utf-8", ...http?.headers },
    body: JSON.stringify({ errors: [{ message: error.message, extensions }] }),
  };
}
