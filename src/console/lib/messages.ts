// What the server says about a request, and what the page says when it says nothing.
import { ClientError, type Held, type Schedule } from "../../client/index.js";

/** What a Held and a Warning share. */
export type Message = Pick<Held, "field" | "message" | "choices">;

/** What the page calls each of the API's names: an input by its path, or a mutation. */
export type Labels = Record<string, string>;

const BUTTONS: Labels = {
  backfillSchedule: "Backfill",
  dismissProblems: "Dismiss",
  endSchedule: "End",
  resumeSchedule: "Resume",
  retryEvent: "Retry",
  rewindSchedules: "Rewind",
  runSchedule: "Run now",
  skipTrigger: "Skip",
};

/** The API reopens an ended schedule with `resumeSchedule`, which is another button here. */
const STILL_ENDED = "The schedule was ended, and a save leaves it so. Reopen it on its page.";

/** The user's quoted text, to be left alone; a name in backticks; or a word, such as closed.dates. */
const TOKEN = /"(?:\\.|[^"\\])*"|`[\w.]+`|\w+(?:\.\w+)*/g;

/**
 * The server's sentence, with a label for each of the API's names in it. A plain word such as "name"
 * counts as one only in backticks, or where it opens a message about that field.
 */
export function withLabels(
  { message, field }: Pick<Message, "message"> & Partial<Message>,
  fields: Labels = {},
): string {
  const labels = { ...fields, ...BUTTONS };
  return message.replace(TOKEN, (token, at: number) => {
    const isName = /^`|^\w+\.|^[a-z]+[A-Z]/.test(token);
    const paths = isName ? [field ?? "", ...Object.keys(labels)] : at === 0 ? [field ?? ""] : [];
    const ending = `.${token.replaceAll("`", "")}`;
    const path = paths.find((each) => Object.hasOwn(labels, each) && `.${each}`.endsWith(ending));
    return path === undefined ? token : `“${labels[path]}”`;
  });
}

/** The `warnings` of any result that has them. */
export function warningsOf(result: unknown): Message[] {
  const hasWarnings = typeof result === "object" && result !== null && "warnings" in result;
  return (hasWarnings ? (result.warnings as Schedule["warnings"]) : []).map((warning) =>
    warning.code === "STILL_ENDED" ? { ...warning, message: STILL_ENDED } : warning,
  );
}

/** These say what a save has done, so there is nothing in the form to mend. */
const OF_THE_SAVE = new Set(["PERIOD_KEPT", "CADENCE_CHANGED", "SKIP_DROPPED"]);

export function mayNeedMending(warning: Message): boolean {
  return !("code" in warning && OF_THE_SAVE.has(warning.code as string));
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
