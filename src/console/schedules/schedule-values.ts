import type {
  ActionInput,
  Anchor,
  CadenceInput,
  CatchUpMode,
  Schedule,
  ScheduleInput,
} from "../../client/index.js";
import { windowInput, windowValues } from "../filters/window-fields.js";
import { otherFields, SAVED, savedIn, withEdits } from "../lib/definitions.js";
import { FieldError, flatten, items, json, jsonText, text, type Values } from "../lib/values.js";
import { checkInput } from "../retention/check-fields.js";
import {
  CADENCE_KINDS,
  cadenceValues,
  fieldsOf,
  NEW_CADENCE,
  shownCadence,
} from "./cadence-values.js";
import { commandInput, commandValues } from "./command-fields.js";
import { sendIfInput } from "./send-if-fields.js";
import { settingsInput, settingValues } from "./settings.js";
import { keepingSkippedTime } from "./skipped-start.js";
import { webhookInput, webhookValues } from "./webhook-fields.js";

// `cadence`, `action` and `data` hold which kind is chosen; only that kind's fields are sent.

type Definition = Schedule["definition"];

const ACTION_KINDS = {
  none: "Only record events",
  task: "Task",
  command: "Command",
  webhook: "Webhook",
  email: "E-mail",
  ping: "Wait for a ping",
  retentionCheck: "Retention check",
};
/** A saved kind that the form has no fields for. */
export const OTHER_KIND = "other";

function kindOf(saved: object, kinds: object): string {
  const known = Object.entries(saved).find(([name, value]) => value != null && name in kinds);
  return known?.[0] ?? OTHER_KIND;
}

/** The kinds to offer, with the saved one if it is none of them. */
export function kindOptions(values: Values, part: "cadence" | "action"): Record<string, string> {
  const kinds = part === "cadence" ? CADENCE_KINDS : ACTION_KINDS;
  const saved = savedIn<Definition>(values)?.[part];
  return saved && kindOf(saved, kinds) === OTHER_KIND
    ? { [OTHER_KIND]: "As saved", ...kinds }
    : kinds;
}

export const NEW_SCHEDULE: Values = {
  ...NEW_CADENCE,
  cadence: "every",
  action: "none",
  data: "none",
  window: "last",
};

export function scheduleValues(definition: Definition): Values {
  const { cadence, action, window, payload } = definition;
  return {
    ...flatten(definition),
    ...settingValues(definition),
    ...cadenceValues(cadence),
    ...flatten(action, "action."),
    ...flatten(action?.retentionCheck, "action.retentionCheck."),
    ...commandValues(action?.command),
    ...webhookValues(action?.webhook),
    "action.email.to": action?.email?.to.join("\n") ?? "",
    ...windowValues(window),
    ...flatten(definition.sendIf, "sendIf."),
    [SAVED]: JSON.stringify(definition),
    cadence: kindOf(cadence, CADENCE_KINDS),
    action: action ? kindOf(action, ACTION_KINDS) : "none",
    data: window
      ? "window"
      : definition.snapshotFilter
        ? "snapshot"
        : definition.coverFrom
          ? "cover"
          : "none",
    payload: jsonText(payload),
    "action.retentionCheck.payload": jsonText(action?.retentionCheck?.payload),
  };
}

export function scheduleInput(values: Values): ScheduleInput {
  return {
    ...edited(values, (saved) => saved, plainInput),
    cadence: cadenceInput(values),
    action: edited(values, (saved) => saved.action, shownAction, "action"),
  };
}

export function cadenceInput(values: Values): CadenceInput {
  const cadence = edited(values, (saved) => saved.cadence, shownCadence, "cadence");
  return keepingSkippedTime(cadence, values);
}

/** The saved cadence's fields that the form does not show, if the chosen kind would drop them. */
export function droppedCadenceFields(values: Values): string[] {
  const saved = savedIn<Definition>(values)?.cadence;
  if (!saved || kindOf(saved, CADENCE_KINDS) === values.cadence) return [];
  return otherFields(saved, [
    ...Object.keys(CADENCE_KINDS),
    "timeZone",
    "start",
    "end",
    ...fieldsOf(values),
  ]);
}

/** A part of the saved definition, with the form's edits. Another `kind` replaces the whole part. */
function edited<Input>(
  values: Values,
  partOf: (saved: Definition) => unknown,
  read: (values: Values) => Input,
  kind?: "cadence" | "action",
): Input {
  const saved = savedIn<Definition>(values);
  if (!saved) return read(values);
  const before = scheduleValues(saved);
  if (kind && before[kind] !== values[kind]) return read(values);
  return withEdits(partOf(saved), read(before), read(values));
}

export function hasAnchor({ data }: Values): boolean {
  return data === "window" || data === "snapshot";
}

function plainInput(values: Values): Omit<ScheduleInput, "cadence" | "action"> {
  if (values.data === "cover" && !text(values, "coverFrom"))
    throw new FieldError("coverFrom", "Give the time from which to cover.");
  return {
    ...settingsInput(values),
    name: text(values, "name") ?? "",
    description: text(values, "description"),
    catchUp: text<CatchUpMode>(values, "catchUp"),
    payload: json(values, "payload"),
    group: text(values, "group"),
    window: values.data === "window" ? windowInput(values) : undefined,
    snapshotFilter: values.data === "snapshot" ? (text(values, "snapshotFilter") ?? "") : undefined,
    sendIf: values.data === "snapshot" ? sendIfInput(values) : undefined,
    anchor: hasAnchor(values) ? text<Anchor>(values, "anchor") : undefined,
  };
}

function shownAction(values: Values): ActionInput | undefined {
  switch (values.action) {
    case "task":
      return { task: values["action.task"] ?? "" };
    case "command":
      return { command: commandInput(values) };
    case "webhook":
      return { webhook: webhookInput(values) };
    case "ping":
      return { ping: { secret: text(values, "action.ping.secret") } };
    case "email":
      return { email: { to: items(values, "action.email.to") } };
    case "retentionCheck":
      return { retentionCheck: checkInput(values, "action.retentionCheck.") };
    default:
      return undefined;
  }
}
