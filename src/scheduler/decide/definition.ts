import { isDeepStrictEqual } from "node:util";
import type { Action, ActionInput, Actions } from "../../actions/kind.js";
import { type Held, invalid, isHeld, missing, outOfRange, within } from "../../base/held.js";
import { checkName, checkText, grouped, jsonText, LIMITS } from "../../base/limits.js";
import { type CadenceInput, defineCadence, sameCadence } from "../../time/cadences/cadence.js";
import { parseDuration } from "../../time/duration.js";
import { defineWindow, type WindowInput } from "../../time/windows/window.js";
import {
  type Anchor,
  CATCH_UP_MODES,
  type CatchUpMode,
  type Definition,
  type EventInputs,
  type Overlap,
  type Report,
} from "../model.js";
import { milliseconds } from "./durations.js";

export interface ScheduleInput {
  name: string;
  description?: string | null;
  cadence: CadenceInput;
  catchUp?: CatchUpMode | null;
  catchUpWindow?: string | null;
  catchUpLimit?: number | null;
  grace?: string | null;
  overlap?: Overlap | null;
  jitter?: string | null;
  action?: ActionInput | null;
  payload?: unknown;
  maxAttempts?: number | null;
  retryDelay?: string | null;
  timeout?: string | null;
  window?: WindowInput | null;
  snapshotFilter?: string | null;
  anchor?: Anchor | null;
}

export interface Defined {
  definition: Definition;
  inputs: EventInputs;
}

const DURATIONS = ["catchUpWindow", "grace", "jitter", "retryDelay", "timeout"] as const;
const MOST_ATTEMPTS = 1000;
/** A timer past 24.8 days fires at once. */
const LONGEST_TIMEOUT_MS = 24 * 86_400_000;

/** Checks an input and fills in its defaults. */
export function defineSchedule(
  input: ScheduleInput,
  previousAction: Action | null,
  actions: Pick<Actions, "define">,
): Defined | Held {
  const badText =
    checkName("name", input.name) ??
    checkText("description", input.description ?? "", LIMITS.noteCharacters);
  if (badText) return badText;
  const cadence = defineCadence(input.cadence);
  if (isHeld(cadence)) return within("cadence", cadence);
  if (input.catchUp == null) {
    return missing(
      "catchUp",
      "Say what should become of triggers that are missed during a pause or an outage.",
      CATCH_UP_MODES,
    );
  }
  const action = input.action == null ? null : actions.define(input.action, previousAction);
  if (isHeld(action)) return within("action", action);
  const payload = jsonText("payload", input.payload ?? null);
  if (isHeld(payload)) return payload;
  if (hasRoundedNumber(payload)) {
    return invalid(
      "payload",
      "payload has a whole number with more digits than JSON keeps exactly. Write it as text.",
    );
  }
  const report = defineReport(input);
  if (isHeld(report)) return report;
  const definition: Definition = {
    description: input.description ?? null,
    cadence,
    catchUp: input.catchUp,
    catchUpWindow: input.catchUpWindow ?? null,
    catchUpLimit: input.catchUpLimit ?? null,
    grace: input.grace ?? "1m",
    overlap: input.overlap ?? "QUEUE",
    jitter: input.jitter ?? null,
    action: action?.definition ?? null,
    maxAttempts: input.maxAttempts ?? 5,
    retryDelay: input.retryDelay ?? "10s",
    timeout: input.timeout ?? "5m",
    report,
  };
  return checkNumbers(definition) ?? { definition, inputs: { payload, report } };
}

/** A long id sent as a number has lost its last digits before it gets here. */
function hasRoundedNumber(json: string): boolean {
  let found = false;
  if (/\d{16}/.test(json)) {
    JSON.parse(json, (_, value: unknown) => {
      found ||=
        typeof value === "number" &&
        !Number.isSafeInteger(value) &&
        /^-?\d{14,}[1-9]0*$/.test(String(value));
      return value;
    });
  }
  return found;
}

function checkNumbers(definition: Definition): Held | null {
  for (const field of DURATIONS) {
    const text = definition[field];
    const parsed = text === null ? null : parseDuration(field, text);
    if (isHeld(parsed)) return parsed;
  }
  const timeout = milliseconds(definition.timeout);
  if (timeout <= 0 || timeout > LONGEST_TIMEOUT_MS) {
    return outOfRange("timeout", "timeout must be more than zero and within the limit of 24d.");
  }
  if (definition.maxAttempts < 1 || definition.maxAttempts > MOST_ATTEMPTS) {
    return outOfRange(
      "maxAttempts",
      `maxAttempts must be from 1 to the limit of ${grouped(MOST_ATTEMPTS)}.`,
    );
  }
  if (definition.catchUpLimit !== null && definition.catchUpLimit < 1) {
    return outOfRange(
      "catchUpLimit",
      "catchUpLimit must be at least 1. Leave it out to replay every missed trigger, or use FUTURE_ONLY to replay none.",
    );
  }
  return null;
}

function defineReport({
  window = null,
  snapshotFilter = null,
  anchor,
}: ScheduleInput): Report | null | Held {
  if (window === null && snapshotFilter === null) {
    return anchor == null
      ? null
      : invalid(
          "anchor",
          "anchor has no window to anchor. Add `window` or `snapshotFilter`, or leave it out.",
        );
  }
  if (window !== null && snapshotFilter !== null) {
    return invalid(
      "window",
      "A filter brings its own window. Give `window` or `snapshotFilter`, not both.",
    );
  }
  const defined = window === null ? null : defineWindow(window);
  if (isHeld(defined)) return within("window", defined);
  const badName = snapshotFilter === null ? null : checkName("snapshotFilter", snapshotFilter);
  if (badName) return badName;
  if (anchor == null) {
    return missing(
      "anchor",
      "Say whether a late event's window counts back from when it was due or from when it ran.",
      ["SCHEDULED", "ACTUAL"],
    );
  }
  return { window: defined, snapshotFilter, anchor };
}

/** By meaning: `10m` and `PT10M` are the same, and so are two orders of the same keys. */
export function sameDefinition(left: Definition, right: Definition): boolean {
  return (
    sameCadence(left.cadence, right.cadence) && isDeepStrictEqual(meaningOf(left), meaningOf(right))
  );
}

export function sameInputs(left: EventInputs, right: EventInputs): boolean {
  const samePayload =
    left.payload === right.payload ||
    isDeepStrictEqual(JSON.parse(left.payload), JSON.parse(right.payload));
  return samePayload && isDeepStrictEqual(asStored(left.report), asStored(right.report));
}

function meaningOf(definition: Definition): unknown {
  const meaning: Record<string, unknown> = { ...definition, cadence: null };
  for (const field of DURATIONS) {
    const text = definition[field];
    meaning[field] = text === null ? null : milliseconds(text);
  }
  return asStored(meaning);
}

/** GraphQL's input objects have no prototype, which a strict comparison would notice. */
function asStored(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}
