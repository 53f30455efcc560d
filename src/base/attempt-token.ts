// The token with which work that runs elsewhere finishes one attempt. It names the attempt and is
// signed with the installation's key, so it costs no write, and a wrong one costs no read.
import { createHmac, timingSafeEqual } from "node:crypto";

export const TOKEN_PREFIX = "att_";
const SIGNATURE_DIGITS = 32;
const TOKEN = /^att_([\w-]{1,200})_(\d{1,9})_[0-9a-f]{32}$/;
const TOKENS_IN_TEXT = /att_evt_[\w-]{1,200}_[0-9a-f]{32}/g;

export interface AttemptName {
  /** The event's. */
  id: string;
  attempt: number;
}

export function attemptToken(key: string, { id, attempt }: AttemptName): string {
  const name = `${TOKEN_PREFIX}${id}_${attempt}`;
  const signature = createHmac("sha256", key).update(name).digest("hex");
  return `${name}_${signature.slice(0, SIGNATURE_DIGITS)}`;
}

/** Null unless this installation signed it. */
export function readAttemptToken(key: string, token: string): AttemptName | null {
  const [, id, attempt] = TOKEN.exec(token) ?? [];
  if (id === undefined) return null;
  const name = { id, attempt: Number(attempt) };
  const [given, right] = [Buffer.from(token), Buffer.from(attemptToken(key, name))];
  return given.length === right.length && timingSafeEqual(given, right) ? name : null;
}

/** A task that logs or stores its whole event must not give the token away, so it has to ask by name. */
export function withUnlistedToken<Event extends { token?: string }>(
  event: Event,
  token = event.token ?? "",
): Event & { token: string } {
  return Object.defineProperty({ ...event, token }, "token", { enumerable: false });
}

/** For a task's log, output and error. */
export function hideTokens<Text extends string | null | undefined>(text: Text): Text {
  return text?.includes(TOKEN_PREFIX) ? (text.replace(TOKENS_IN_TEXT, "[hidden]") as Text) : text;
}
