import type { GraphQLParams } from "graphql-yoga";
import { parseJson, readJsonBody } from "./body.js";
import { refusal } from "./errors.js";

const KNOWN_REPLY_TYPES =
  /\*\/\*|application\/(\*|json|graphql-response\+json)|text\/event-stream/i;

/** Reads a GraphQL request from a GET's address or a POST's JSON. Yoga checks each part's type. */
export async function readParams(request: Request): Promise<GraphQLParams> {
  // Checked first, so that no mutation runs whose reply could not be sent.
  if (!KNOWN_REPLY_TYPES.test(request.headers.get("accept") || "*/*")) {
    throw refusal(406, "BAD_REQUEST", "Duly replies in JSON. Send Accept: application/json.");
  }
  if (request.method === "GET") return fromAddress(new URL(request.url).searchParams);

  const params = parseJson("The request body", await readJsonBody(request));
  if (typeof params !== "object" || params === null || Array.isArray(params)) {
    throw refusal(400, "BAD_REQUEST", 'The request body must be one object with a "query".');
  }
  if ("operationName" in params && typeof (params.operationName ?? "") !== "string") {
    throw refusal(400, "BAD_REQUEST", '"operationName" must be a string.');
  }
  return params;
}

function fromAddress(search: URLSearchParams): GraphQLParams {
  const json = (name: string): Record<string, unknown> | undefined => {
    const text = search.get(name);
    if (!text) return undefined;
    return parseJson(`"${name}"`, Buffer.from(text)) as Record<string, unknown>;
  };
  return {
    query: search.get("query") || undefined,
    operationName: search.get("operationName") || undefined,
    variables: json("variables"),
    extensions: json("extensions"),
  };
}
