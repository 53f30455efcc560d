import type {
  ActionInput,
  Anchor,
  CadenceInput,
  CatchUpMode,
  Overlap,
  Schedule,
  ScheduleInput,
} from "../../client/index.js";
import { windowInput, windowValues } from "../filters/window-values.js";
import { FieldError, flatten, json, jsonText, text, type Values, whole } from "../lib/values.js";
import { checkInput } from "../retention/check-fields.js";

// `cadence`, `action` and `data` hold which kind is chosen; only that kind's fields are sent.

export const NEW_SCHEDULE: Values = {
  cadence: "every",
  action: "none",
  data: "none",
  window: "last",
  overlap: "QUEUE",
};

export function scheduleValues(definition: Schedule["definition"]): Values {
  const { cadence, action, window, payload } = definition;
  const kind = cadence.cron ? "cron" : cadence.once ? "once" : "every";
  return {
    ...flatten(definition),
    ...flatten(cadence, "cadence."),
    ...flatten(action, "action."),
    ...flatten(action?.retentionCheck, "action.retentionCheck."),
    ...windowValues(window),
    cadence: kind,
    savedCadence: kind,
    action: action?.task
      ? "task"
      : action?.webhook
        ? "webhook"
        : action?.retentionCheck
          ? "retentionCheck"
          : "none",
    data: window ? "window" : definition.snapshotFilter ? "snapshot" : "none",
    payload: jsonText(payload),
    "action.retentionCheck.payload": jsonText(action?.retentionCheck?.payload),
    "action.webhook.url": action?.webhook?.url ?? "",
    "action.webhook.headers": (action?.webhook?.headers ?? [])
      .map(({ name, value }) => `${name}: ${value}`)
      .join("\n"),
  };
}

export function scheduleInput(values: Values): ScheduleInput {
  return {
    name: values.name ?? "",
    description: values.description || undefined,
    cadence: cadenceInput(values),
    catchUp: text<CatchUpMode>(values, "catchUp"),
    catchUpWindow: text(values, "catchUpWindow"),
    catchUpLimit: whole(values, "catchUpLimit"),
    grace: text(values, "grace"),
    overlap: text<Overlap>(values, "overlap"),
    jitter: text(values, "jitter"),
    action: actionInput(values),
    payload: json(values, "payload"),
    maxAttempts: whole(values, "maxAttempts"),
    retryDelay: text(values, "retryDelay"),
    timeout: text(values, "timeout"),
    window: values.data === "window" ? windowInput(values) : undefined,
    snapshotFilter: values.data === "snapshot" ? (values.snapshotFilter ?? "") : undefined,
    anchor: values.data === "none" ? undefined : text<Anchor>(values, "anchor"),
  };
}

export function cadenceInput(values: Values): CadenceInput {
  const kind = values.cadence ?? "every";
  // The form hides what a kind does not need, but dropping a saved value would make a new cadence.
  const read = (field: string, isShown: boolean): string | undefined =>
    isShown || kind === values.savedCadence ? text(values, `cadence.${field}`) : undefined;
  return {
    [kind]: text(values, `cadence.${kind}`),
    timeZone: read("timeZone", kind === "cron"),
    start: read("start", kind !== "once"),
    end: read("end", kind !== "once"),
  };
}

function actionInput(values: Values): ActionInput | undefined {
  switch (values.action) {
    case "task":
      return { task: values["action.task"] ?? "" };
    case "webhook":
      return {
        webhook: {
          url: text(values, "action.webhook.url") ?? "",
          headers: headers(values, "action.webhook.headers"),
          secret: text(values, "action.webhook.secret"),
        },
      };
    case "retentionCheck":
      return { retentionCheck: checkInput(values, "action.retentionCheck.") };
    default:
      return undefined;
  }
}

function headers(values: Values, field: string): { name: string; value: string }[] {
  const lines = (values[field] ?? "").split("\n").filter((line) => line.trim());
  return lines.map((line) => {
    const colon = line.indexOf(":");
    if (colon < 1)
      throw new FieldError(field, "Write each header on its own line, as Name: value.");
    return { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
  });
}
