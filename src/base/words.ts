// Phrases that the command line and the console share. It imports nothing that a browser lacks.
import { grouped } from "./limits.js";

export { grouped };

/** Such as "1,200 events". */
export function plural(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

const UNITS = [
  [86_400_000, "d"],
  [3_600_000, "h"],
  [60_000, "m"],
  [1000, "s"],
] as const;

/** Milliseconds in their two largest units, such as "1h 30m". */
export function spanText(span: number): string {
  const index = UNITS.findIndex(([size]) => span >= size);
  const [large, small] = [UNITS[index], UNITS[index + 1]];
  if (!large) return `${Math.round(span)}ms`;
  const rest = small ? Math.floor((span % large[0]) / small[0]) : 0;
  return `${Math.floor(span / large[0])}${large[1]}${small && rest ? ` ${rest}${small[1]}` : ""}`;
}

/** An attempt has no status of its own, so only this error tells that a person aborted it. */
export const ABORTED_ERROR = "The attempt was aborted.";

/** How a finished attempt ended. */
export function outcomeOf({ error }: { error: string | null }): "succeeded" | "aborted" | "failed" {
  if (error === null) return "succeeded";
  return error === ABORTED_ERROR ? "aborted" : "failed";
}

/** Whether `dismissProblems` ends it. The others end only with their cause. */
export function isDismissible({ code }: { code: string }): boolean {
  return ["FAILED", "OVERDUE", "MISSED", "PAUSED"].includes(code);
}

const AFTER_PAUSE = {
  REPLAY: "the triggers that it missed will run, oldest first",
  LATEST: "the newest trigger that it missed will run, and the others will be skipped",
  FUTURE_ONLY: "the triggers that it missed will be skipped",
  ASK: "it will be held if it missed a trigger, until a person decides",
};

interface CatchUp {
  catchUp: keyof typeof AFTER_PAUSE;
  catchUpWindow: string | null;
  catchUpLimit: number | null;
}

/** What becomes of the missed triggers when a pause ends by itself. */
export function afterPauseInWords({ catchUp, catchUpWindow, catchUpLimit }: CatchUp): string {
  const runsSome = catchUp === "REPLAY" || catchUp === "LATEST";
  return [
    `When the pause ends, ${AFTER_PAUSE[catchUp]}.`,
    runsSome && catchUpWindow !== null && `Any older than ${catchUpWindow} will be skipped.`,
    catchUp === "REPLAY" && catchUpLimit !== null && `Only the newest ${catchUpLimit} will run.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The same for many schedules, whose modes may differ. */
export const AFTER_PAUSE_OF_MANY =
  "When the pause ends, each runs or skips its missed triggers by its own catch-up mode. One whose mode is to ask will be held.";
