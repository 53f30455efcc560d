// What the server says about a request, and what the page says when it says nothing.
import { ClientError, type Held } from "../../client/index.js";

/** What a Held and a Warning share. */
export type Message = Pick<Held, "field" | "message" | "choices">;

/**
 * Many messages open with their field's path, or the end of it, as in "timeZone is missing". The
 * form's label takes that place. The rest is shown as the server wrote it.
 */
export function withLabel({ field, message }: Message, label: string): string {
  const [opening = ""] = message.split(" ", 1);
  const namesField = `.${field}`.endsWith(`.${opening.replaceAll("`", "")}`);
  return namesField ? `“${label}”${message.slice(opening.length)}` : message;
}

/** The `warnings` of any result that has them. */
export function warningsOf(result: unknown): Message[] {
  const hasWarnings = typeof result === "object" && result !== null && "warnings" in result;
  return hasWarnings ? (result.warnings as Message[]) : [];
}

export function isUnanswered(error: unknown): boolean {
  return error instanceof ClientError && error.code === "NETWORK_ERROR";
}

export function errorText(error: unknown, request: "read" | "change" = "read"): string {
  if (!isUnanswered(error)) return error instanceof Error ? error.message : String(error);
  return request === "read"
    ? "Duly does not answer."
    : "Duly did not answer, so this may or may not have been done.";
}
