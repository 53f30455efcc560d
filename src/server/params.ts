// Reads a GraphQL request from HTTP. Yoga bounds the body's size, and checks each part's type.
import { isUtf8 } from "node:buffer";
import { GraphQLError } from "graphql";
import type { GraphQLParams } from "graphql-yoga";
import { grouped } from "../base/limits.js";
import { refusal } from "./errors.js";

/** `{}` is two bytes to send and some sixty to hold, so the size of a body is not bound enough. */
const MAX_CONTAINERS = 2_000_000;
const KNOWN_REPLY_TYPES =
  /\*\/\*|application\/(\*|json|graphql-response\+json)|text\/event-stream/i;

/** From a GET's address or a POST's JSON. */
export async function readParams(request: Request): Promise<GraphQLParams> {
  // Checked first, so that no mutation runs whose reply could not be sent.
  if (!KNOWN_REPLY_TYPES.test(request.headers.get("accept") || "*/*")) {
    throw refusal(406, "BAD_REQUEST", "Duly replies in JSON. Send Accept: application/json.");
  }
  if (request.method === "GET") return fromAddress(new URL(request.url).searchParams);

  const params = parseJson("The request body", await readBody(request));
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

async function readBody(request: Request): Promise<Uint8Array> {
  // A form cannot send this type, and a script on another origin must ask first.
  if (!/^application\/json\s*(;[^,]*)?$/i.test(request.headers.get("content-type") ?? "")) {
    throw refusal(415, "BAD_REQUEST", "Send the request with Content-Type: application/json.");
  }
  const body = await request.arrayBuffer().catch((error: unknown) => {
    if (error instanceof GraphQLError) throw error;
    throw refusal(400, "BAD_REQUEST", "The request body broke off.");
  });
  return new Uint8Array(body);
}

function parseJson(name: string, bytes: Uint8Array): unknown {
  if (!isUtf8(bytes)) throw refusal(400, "BAD_REQUEST", `${name} is not valid UTF-8.`);
  const text = new TextDecoder().decode(bytes);
  if (text.length > MAX_CONTAINERS && countContainers(text) > MAX_CONTAINERS) {
    throw refusal(
      413,
      "BODY_TOO_LARGE",
      `${name} is over the limit of ${grouped(MAX_CONTAINERS)} objects and lists. Send less at a time.`,
    );
  }
  try {
    return JSON.parse(text);
  } catch {
    throw refusal(400, "BAD_REQUEST", `${name} is not valid JSON.`);
  }
}

/** Counts objects and lists without building them, which no JSON parser can be asked to do. */
function countContainers(json: string): number {
  let count = 0;
  let isInString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === "\\") at++;
    else if (character === '"') isInString = !isInString;
    else if (!isInString && (character === "{" || character === "[")) count++;
  }
  return count;
}
