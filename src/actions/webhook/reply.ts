// What a receiver's status and `Retry-After` header mean for the attempt.
import { http } from "../../base/http.js";
import type { AttemptOutcome } from "../kind.js";

const LONGEST_RETRY_AFTER_MS = 3_600_000;

/** How one call to a receiver went. */
export interface Delivery extends Pick<AttemptOutcome, "error" | "final" | "retryAfterMs"> {
  httpStatus?: number;
  /** The receiver says that the URL will never work again: 410, or Discord's 404. */
  gone?: boolean;
}

/** Uses no text of the receiver's, which may echo a header that only a full token may see. */
export function outcomeOfReply(
  httpStatus: number,
  retryAfter: string | undefined,
  now: number,
): Delivery {
  if (httpStatus >= 200 && httpStatus < 300) return { error: null, httpStatus };
  const error = `The receiver answered ${httpStatus} ${http.STATUS_CODES[httpStatus] ?? "(unknown)"}.`;
  if (httpStatus === 410) return { error, httpStatus, final: true, gone: true };
  if (httpStatus >= 300 && httpStatus < 400) {
    return { error: `${error} Redirects are not followed: use the final URL.`, httpStatus };
  }
  const waitMs = readRetryAfter(retryAfter?.trim() ?? "", now);
  if (!(waitMs > 0)) return { error, httpStatus };
  return { error, httpStatus, retryAfterMs: Math.min(waitMs, LONGEST_RETRY_AFTER_MS) };
}

/** NaN unless it is seconds or an HTTP date. A date without GMT would be read in the host's zone. */
function readRetryAfter(text: string, now: number): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Math.ceil(Number(text) * 1000);
  if (!/^[A-Z][a-z]+,? /.test(text)) return NaN;
  return Date.parse(text.endsWith("GMT") ? text : `${text} GMT`) - now;
}
