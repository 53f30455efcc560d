import { type ExecutionResult, GraphQLError } from "graphql";
import { Forbidden } from "../access/caller.js";
import { DatabaseUnavailable } from "../db/engine.js";
import { LIMITS } from "../base/limits.js";
import type { Logger } from "../base/logger.js";

/** A request that Duly will not run, with the HTTP status to answer. */
export function refusal(
  status: number,
  code: string,
  message: string,
  headers: Record<string, string> = {},
): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status, headers } } });
}

/** `spec` follows GraphQL over HTTP: 200 for a client that accepts only application/json. */
export function overLimit(code: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { code, http: { status: 400, spec: true } } });
}

const MAX_ERRORS = 100;
const MAX_MESSAGE_CHARACTERS = 1000;

/** Gives every error a code, and logs and hides those that nobody meant to show. */
export function presentErrors(result: ExecutionResult, log: Logger): ExecutionResult {
  if (!result.errors) return result;
  // A reply that was cut short could be taken for a whole one.
  for (const {
    extensions: { code },
    message,
  } of result.errors) {
    if (code === "TOO_MANY_ROWS" || code === "TOO_MUCH_WORK")
      return { errors: [overLimit(code, message)] };
    if (code === "BUSY") return { errors: [refusal(503, code, message, { "retry-after": "1" })] };
  }

  if (result.errors[0]?.extensions.code === "REQUEST_ENTITY_TOO_LARGE") {
    const message = `The request body is over the limit of ${LIMITS.bodyBytes / 2 ** 20} MiB. Send less at a time, or use duly import for a file.`;
    return { errors: [refusal(413, "BODY_TOO_LARGE", message)] };
  }

  const logged = new Set<string>();
  const errors = result.errors.slice(0, MAX_ERRORS).map((error) => {
    const cause = rootCause(error);
    if (cause instanceof GraphQLError && isAboutRequest(error)) {
      return reword(error, shorten(error.message), { code: "BAD_USER_INPUT", ...error.extensions });
    }
    if (cause instanceof Forbidden)
      return reword(error, cause.message, { code: "FORBIDDEN", http: { status: 403 } });
    const isUnavailable = cause instanceof DatabaseUnavailable;
    if (!logged.has(cause.message)) {
      logged.add(cause.message);
      const path = error.path?.join(".");
      if (isUnavailable) log.warn({ path, reason: cause.message }, "The database is unavailable");
      else log.error({ path, err: cause }, "A request failed");
    }
    return isUnavailable
      ? reword(error, cause.message, { code: "UNAVAILABLE", ...statusUnlessRun(result, 503) })
      : reword(error, "Something went wrong inside Duly. The server's log has the details.", {
          code: "INTERNAL_SERVER_ERROR",
          ...statusUnlessRun(result, 500),
        });
  });
  return { ...result, errors };
}

/** While a field runs, graphql's own errors are faults in Duly, but for one about an argument. */
function isAboutRequest({ extensions, path, message }: GraphQLError): boolean {
  return Boolean(extensions.code) || !path || message.startsWith('Argument "');
}

function rootCause(error: Error): Error {
  return error instanceof GraphQLError && error.originalError
    ? rootCause(error.originalError)
    : error;
}

function statusUnlessRun(result: ExecutionResult, status: number): object {
  return "data" in result ? {} : { http: { status } };
}

function reword(
  error: GraphQLError,
  message: string,
  extensions: Record<string, unknown>,
): GraphQLError {
  return new GraphQLError(message, { nodes: error.nodes, path: error.path, extensions });
}

/** A message about a bad variable quotes all of it, and has the reason at its end. */
function shorten(message: string): string {
  if (message.length <= MAX_MESSAGE_CHARACTERS) return message;
  const half = MAX_MESSAGE_CHARACTERS / 2;
  return `${message.slice(0, half)} … ${message.slice(-half)}`;
}
