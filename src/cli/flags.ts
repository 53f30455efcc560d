// Readers for the values of flags that several commands share.
import { InvalidArgumentError, Option } from "commander";

export interface ServerFlags {
  url: string;
  json?: boolean;
}

export function urlOption(): Option {
  return new Option("--url <url>", "the server, whose token is read from DULY_TOKEN")
    .env("DULY_URL")
    .default("http://127.0.0.1:4000");
}

/** An enum's value as it is typed: `FUTURE_ONLY` is `future-only`. */
export function asTyped(value: string): string {
  return value.toLowerCase().replaceAll("_", "-");
}

export function oneOf<Value extends string>(values: readonly Value[]): (typed: string) => Value {
  return (typed) => {
    const value = values.find((candidate) => asTyped(candidate) === asTyped(typed));
    if (value) return value;
    throw new InvalidArgumentError(`Give one of ${values.map(asTyped).join(", ")}.`);
  };
}

/** Takes commas, the flag again, or both. */
export function someOf<Value extends string>(
  values: readonly Value[],
): (typed: string, earlier?: Value[]) => Value[] {
  return (typed, earlier = []) => [
    ...earlier,
    ...typed
      .trim()
      .split(/\s*,\s*/)
      .map(oneOf(values)),
  ];
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export const catchUpMode = oneOf(["FUTURE_ONLY", "LATEST", "REPLAY", "ASK"] as const);

export interface PendingFlags {
  cancelPending?: true;
  keepPending?: true;
}

export function pendingOptions(): [Option, Option] {
  return [
    new Option("--cancel-pending", "cancel the events that still wait").conflicts("keepPending"),
    new Option("--keep-pending", "let the events that still wait run"),
  ];
}

/** For a choice with no default, which has a flag for each answer. */
export function yesOrNo(yes: true | undefined, no: true | undefined): boolean | null {
  return yes ?? (no ? false : null);
}
