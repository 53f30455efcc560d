// The API words its messages for programs. These put them in the words of the page.
import { ClientError, type Held } from "../../client/index.js";
import { timeText } from "./time.js";
import { MODES, STATES, STATUSES } from "./words.js";

/** What a Held and a Warning share. */
export type Message = Pick<Held, "field" | "message" | "choices">;

/** What the page calls each input path or enum value. */
export type Labels = Map<string, string>;

/** For messages about something that is not in the form on screen. */
const COMMON_LABELS: Labels = new Map(
  Object.entries({
    ...MODES,
    ...STATES,
    ...STATUSES,
    allowedHandles: "Allowed handles",
    catchUp: "Catch-up",
    catchUpWindow: "Catch-up window",
    catchUpLimit: "Catch-up limit",
    decimalMark: "Decimal mark",
    holdAfterFailures: "Hold after failures",
    resumeSchedule: "Resume",
    rewindSchedules: "Rewind",
  }),
);

/** The user's own text, which is matched only to be left alone. */
const QUOTED = /"(?:\\.|[^"\\])*"/;
/** One that says when, and not an example of how to write one, which has no fraction. */
const INSTANT = /(?<=\b(?:at|from|until) )[\d-]{10}T[\d:]{8}Z|[\d-]{10}T[\d:]{8}\.\d{3}Z/;
const WORD_OR_PATH = /[A-Za-z]\w*(?:\.\w+)*/;
const TERMS = new RegExp(
  `${QUOTED.source}|(${INSTANT.source})|(${WORD_OR_PATH.source})(?:: true\\b)?`,
  "g",
);

/** The message with labels for its input paths and enum values, and its instants in `zone`. */
export function reword(
  { message, field }: Pick<Message, "message"> & Partial<Message>,
  zone: string,
  own: Labels = new Map(),
): string {
  const labels = new Map([...COMMON_LABELS, ...own]);
  const names = [field ?? "", ...labels.keys()];
  return message.replace(TERMS, (whole, instant?: string, term?: string, at?: number) => {
    if (instant) return Number.isNaN(Date.parse(instant)) ? whole : timeText(instant, zone);
    // A plain word such as "name" is a field only where the message opens with it.
    if (!term || !(/\.|.[A-Z]/.test(term) || (at === 0 && /^[a-z]/.test(term)))) return whole;
    // A message may name a field by the end of its path.
    const name = names.find((each) => labels.has(each) && `.${each}`.endsWith(`.${term}`));
    return name === undefined ? whole : `“${labels.get(name)}”`;
  });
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
