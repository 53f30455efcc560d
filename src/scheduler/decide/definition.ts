// Checks a schedule's input and turns it into the definition that is stored. It also compares two
// definitions, so that a save can tell whether anything has changed.
import { isDeepStrictEqual } from "node:util";
import type { Action, ActionInput, Actions } from "../../actions/kind.js";
import { CATCH_UP_SUITS } from "../../base/advice-words.js";
import { type Held, invalid, isHeld, missing, within } from "../../base/held.js";
import { checkName, jsonText } from "../../base/limits.js";
import type { Warning } from "../../base/warning.js";
import {
  type CadenceInput,
  defineCadence,
  sameCadenceSettings,
} from "../../time/cadences/cadence.js";
import { defineWindow, type WindowInput } from "../../time/windows/window.js";
import {
  type Anchor,
  CATCH_UP_MODES,
  type CatchUpMode,
  type Definition,
  type EventInputs,
  type Report,
} from "../model.js";
import { leadersOf } from "./leaders.js";
import { checkCover, warnOfGaps } from "./cover.js";
import { defineFields, type FieldsInput, sameFields } from "./fields.js";
import { defineSendIf, type SendIfInput } from "./send-if.js";

export interface ScheduleInput extends FieldsInput {
  name: string;
  cadence: CadenceInput;
  catchUp?: CatchUpMode | null;
  action?: ActionInput | null;
  payload?: unknown;
  window?: WindowInput | null;
  snapshotFilter?: string | null;
  anchor?: Anchor | null;
  dataAnchor?: Anchor | null;
  sendIf?: SendIfInput | null;
}

export interface Defined {
  definition: Definition;
  inputs: EventInputs;
  /** About this save alone. */
  warnings: Warning[];
}

/** Checks an input and fills in its defaults. */
export function defineSchedule(
  input: ScheduleInput,
  previousAction: Action | null,
  actions: Pick<Actions, "define">,
): Defined | Held {
  const badName = checkName("name", input.name);
  if (badName) return badName;
  const cadence = defineCadence(input.cadence);
  if (isHeld(cadence)) return within("cadence", cadence);
  const catchUp = input.catchUp ?? (cadence.onDemand ? "REPLAY" : null);
  if (catchUp === null) {
    const advice = CATCH_UP_MODES.map((mode) => `${mode} suits ${CATCH_UP_SUITS[mode]}.`);
    return missing(
      "catchUp",
      `Say what should become of triggers that are missed during a pause or an outage. ${advice.join(" ")}`,
      CATCH_UP_MODES,
    );
  }
  const action = input.action == null ? null : actions.define(input.action, previousAction);
  if (isHeld(action)) return within("action", action);
  const payload = definePayload(input.payload ?? null);
  if (isHeld(payload)) return payload;
  const report = defineReport(input);
  if (isHeld(report)) return report;
  if (action?.needsSnapshot && !report?.snapshotFilter)
    return missing("snapshotFilter", "This action sends a report. Add `snapshotFilter`.");
  const fields = defineFields(
    cadence.onDemand ? { ...input, overlap: input.overlap ?? "ALLOW" } : input,
  );
  if (isHeld(fields)) return fields;
  if (cadence.onDemand && fields.succeedWithin !== null) {
    return invalid(
      "succeedWithin",
      "succeedWithin watches triggers, and onDemand has none. Leave it out. A job that waits for 15 minutes or fails is a problem anyway, and expireAfter sets a shorter wait.",
    );
  }
  const definition = { ...fields, cadence, catchUp, action: action?.definition ?? null, report };
  return (
    checkCover(definition) ?? {
      definition,
      inputs: { payload, report },
      warnings: [
        ...(action?.warnings ?? []).map((warning) => within("action", warning)),
        ...warnOfGaps(definition),
      ],
    }
  );
}

/** As JSON text. */
export function definePayload(value: unknown): string | Held {
  const payload = jsonText("payload", value);
  if (isHeld(payload) || !hasRoundedNumber(payload)) return payload;
  return invalid(
    "payload",
    "payload has a whole number with more digits than JSON keeps exactly. Write it as text.",
  );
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

function defineReport(input: ScheduleInput): Report | null | Held {
  const { window = null, snapshotFilter = null, anchor, dataAnchor } = input;
  for (const field of ["dataAnchor", "keepSnapshots", "sendIf", "waitForData"] as const) {
    if (snapshotFilter === null && input[field] != null)
      return invalid(
        field,
        `${field} is about snapshots. Add \`snapshotFilter\`, or leave it out.`,
      );
  }
  if (dataAnchor === "SCHEDULED" && leadersOf(input).length > 0) {
    return invalid(
      "dataAnchor",
      "With dataAnchor SCHEDULED, the snapshot would lack what the schedules in `after` write later. Leave one of the two out.",
    );
  }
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
  if (dataAnchor === "SCHEDULED" && input.waitForData != null) {
    return invalid(
      "waitForData",
      "With dataAnchor SCHEDULED, a report never sees the write that it would wait for. Keep one of the two.",
    );
  }
  const sendIf = input.sendIf && defineSendIf(input.sendIf);
  if (isHeld(sendIf)) return within("sendIf", sendIf);
  return {
    window: defined,
    snapshotFilter,
    anchor,
    ...(dataAnchor && { dataAnchor }),
    ...(sendIf && { sendIf }),
  };
}

/** By meaning: `10m` and `PT10M` are the same, and so are two orders of the same keys. */
export function sameDefinition(left: Definition, right: Definition): boolean {
  return (
    sameCadenceSettings(left.cadence, right.cadence) &&
    sameFields(left, right) &&
    left.catchUp === right.catchUp &&
    sameAsStored([left.action, left.report], [right.action, right.report])
  );
}

export function sameInputs(left: EventInputs, right: EventInputs): boolean {
  return samePayload(left.payload, right.payload) && sameAsStored(left.report, right.report);
}

/** Takes JSON texts. */
export function samePayload(left: string, right: string): boolean {
  return left === right || isDeepStrictEqual(JSON.parse(left), JSON.parse(right));
}

/** GraphQL's input objects have no prototype, which a strict comparison would notice. */
function sameAsStored(left: unknown, right: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(left)), JSON.parse(JSON.stringify(right)));
}
