import { type DocumentNode, print } from "graphql";
import type { DocumentTypeDecoration } from "./document.js";
import { ClientError, type ResponseError } from "./error.js";

export interface ClientOptions {
  /** The GraphQL endpoint. An address with no path gets `/graphql`. */
  url: string | URL;
  /** Sent as a bearer token. */
  token?: string | undefined;
  /** Replaces the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Response | Promise<Response>) | undefined;
  /** Ends every subscription of this client. */
  signal?: AbortSignal | undefined;
}

export interface RequestOptions {
  signal?: AbortSignal | undefined;
}

/** A parsed document, a typed string from graphql-codegen, or plain text. */
export type Operation<Result, Variables> =
  | (DocumentTypeDecoration<Result, Variables> & { kind: string; definitions: readonly object[] })
  | (DocumentTypeDecoration<Result, Variables> & { toString(): string; length: number })
  | string;

/** The variables may be left out when none is required. */
export type CallArguments<Variables, Options> =
  Record<never, never> extends Variables
    ? [variables?: Variables, options?: Options]
    : [variables: Variables, options?: Options];

export type Send = (body: string, accept: string, signal?: AbortSignal) => Promise<Response>;

export type Requester = <Result = unknown, Variables = Record<string, unknown>>(
  document: Operation<Result, Variables>,
  ...call: CallArguments<NoInfer<Variables>, RequestOptions>
) => Promise<Result>;

export const JSON_TYPES = "application/graphql-response+json, application/json";

export function createSend({ url, token, fetch: ownFetch }: ClientOptions): Send {
  const endpoint = String(url).replace(/^(https?:\/\/[^/?#]+)\/?$/i, "$1/graphql");
  const headers = {
    "content-type": "application/json",
    ...(token ? { authorization: `Bearer ${token}` } : {}),
  };
  return async (body, accept, signal) => {
    try {
      const init = { method: "POST", headers: { ...headers, accept }, body, signal };
      return await (ownFetch ?? fetch)(endpoint, init);
    } catch (cause) {
      signal?.throwIfAborted();
      const message = `Duly did not answer at ${endpoint}. Check the address, and that it is running.`;
      throw new ClientError("NETWORK_ERROR", message, { cause });
    }
  };
}

export function requestBody(document: Operation<unknown, never>, variables: unknown): string {
  const isParsed = typeof document === "object" && "kind" in document;
  const query = isParsed ? print(document as DocumentNode) : document.toString();
  return JSON.stringify({ query, variables });
}

export async function readResponse(response: Response, signal?: AbortSignal): Promise<unknown> {
  const text = await response.text().catch((cause: unknown) => {
    signal?.throwIfAborted();
    throw new ClientError("NETWORK_ERROR", "The connection broke during the reply.", { cause });
  });
  return readResult(text, response.status);
}

/** The `data` of a GraphQL result. Any error in it throws, so partial data never passes as whole. */
export function readResult(text: string, status: number): unknown {
  const { data, errors } = parseResult(text);
  if (Array.isArray(errors) && errors[0]) {
    const code = errors[0].extensions?.code ?? "GRAPHQL_ERROR";
    throw new ClientError(code, errors[0].message, { status, errors });
  }
  if (data != null) return data;
  const message = `The reply (HTTP ${status}) is not a GraphQL result. Check that the address is Duly's /graphql.`;
  throw new ClientError("BAD_RESPONSE", message, { status });
}

function parseResult(text: string): { data?: unknown; errors?: ResponseError[] } {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
