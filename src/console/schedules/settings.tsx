// The fields of a schedule that are one value each. A row in SETTINGS is all that such a field
// needs: the editor offers it, the form saves it, and the Definition card shows it.
import type { ComponentChildren, VNode } from "preact";
import type { Schedule, ScheduleInput } from "../../client/index.js";
import { withLabels } from "../lib/messages.js";
import { lines, text, type Values, whole } from "../lib/values.js";
import { OVERLAPS } from "../lib/words.js";
import { InstantField, SelectField, TextField } from "../ui/fields.js";
import { Time } from "../ui/values.js";

type Definition = Schedule["definition"];
type Section = "when" | "cover" | "missed" | "snapshot" | "running" | "trouble";

interface Setting {
  /** The part of the editor that it stands in. */
  section: Section;
  label: string;
  hint?: string;
  /** Text by default. A `list` has one item to a line. An object has the labels of an enum. */
  type?: "whole" | "instant" | "list" | Record<string, string>;
  /** What the server takes when it is left out. */
  byDefault?: string;
}

const SETTINGS: { [Name in keyof ScheduleInput & keyof Definition]?: Setting } = {
  after: {
    section: "when",
    label: "Comes after",
    type: "list",
    hint: "Optional. Schedules that must have done the same period first, one name to a line.",
  },
  coverFrom: {
    section: "cover",
    label: "Cover from",
    type: "instant",
    hint: "Where the first window begins. It cannot change after the first success.",
  },
  catchUpWindow: {
    section: "missed",
    label: "Catch-up window",
    hint: "Optional. Skip those older than this, such as 6h.",
  },
  catchUpLimit: {
    section: "missed",
    label: "Catch-up limit",
    type: "whole",
    hint: "Optional. Replay only this many of the newest.",
  },
  since: {
    section: "missed",
    label: "Since",
    type: "instant",
    hint: "Optional. When a schedule is created, its triggers after this past time count as missed.",
  },
  dataAnchor: {
    section: "snapshot",
    label: "Records as they were",
    type: { ACTUAL: "When it really began", SCHEDULED: "When the event was due" },
    byDefault: "when it really began",
    hint: "Earlier records need a collection that keeps its history.",
  },
  waitForData: {
    section: "snapshot",
    label: "Wait for data",
    hint: "Optional. While the data ends early, wait this long for the rest, such as 6h, and then fail.",
  },
  keepSnapshots: {
    section: "snapshot",
    label: "Snapshots to keep",
    type: "whole",
    hint: "Optional. Older ones are deleted.",
  },
  overlap: { section: "running", label: "Overlap", type: OVERLAPS },
  maxAttempts: { section: "running", label: "Attempts", type: "whole", byDefault: "5" },
  retryDelay: {
    section: "running",
    label: "Retry delay",
    byDefault: "10s",
    hint: "Doubles each time, up to an hour.",
  },
  timeout: { section: "running", label: "Timeout", byDefault: "5m", hint: "For one attempt." },
  grace: {
    section: "running",
    label: "Grace",
    byDefault: "1m",
    hint: "How late still counts as on time.",
  },
  jitter: { section: "running", label: "Jitter", hint: "Delays each start by up to this." },
  succeedWithin: {
    section: "trouble",
    label: "Succeed within",
    hint: "It is overdue if nothing succeeds this long after a trigger.",
  },
  expireAfter: {
    section: "trouble",
    label: "Expire after",
    hint: "Cancels an event that still waits this long after it was due.",
  },
  onInterrupt: {
    section: "trouble",
    label: "If interrupted",
    type: { RETRY: "Run it again", FAIL: "Fail, and alert" },
    byDefault: "fail if it has one attempt",
    hint: "When a crash or a shutdown cuts an attempt short.",
  },
  holdAfterFailures: {
    section: "trouble",
    label: "Hold after failures",
    type: "whole",
    hint: "Holds it when this many events in a row fail for good.",
  },
};

const ROWS = Object.entries(SETTINGS) as [keyof Definition, Setting][];

/** A sentence with the editor's label for each setting that it names. */
export function withSettingLabels(message: string): string {
  return withLabels(
    { message },
    Object.fromEntries(ROWS.map(([name, { label }]) => [name, label])),
  );
}

export function SettingFields({ section }: { section: Section }): VNode {
  const rows = ROWS.filter(([, setting]) => setting.section === section);
  return (
    <>
      {rows.map(([name, setting]) => (
        <SettingField key={name} name={name} {...setting} />
      ))}
    </>
  );
}

function SettingField({ name, label, hint, type, byDefault }: Setting & { name: string }): VNode {
  const field = { name, label, hint };
  if (type === "instant") return <InstantField {...field} />;
  if (typeof type === "object") {
    const blank = byDefault ? `Default: ${byDefault}` : "Default";
    return <SelectField {...field} options={type} blank={blank} />;
  }
  return <TextField {...field} placeholder={byDefault} lines={type === "list" ? 2 : undefined} />;
}

export function settingValues(definition: Definition): Values {
  return Object.fromEntries(ROWS.map(([name]) => [name, asText(definition[name])]));
}

function asText(value: unknown): string {
  return ([value ?? []].flat() as (string | number)[]).join("\n");
}

/** The settings of a snapshot or of covering are sent only while the form has that chosen. */
export function settingsInput(values: Values): Partial<ScheduleInput> {
  const read = (name: string, { section, type }: Setting): unknown => {
    const isHidden = (section === "snapshot" || section === "cover") && values.data !== section;
    if (isHidden || !text(values, name)) return undefined;
    if (type === "whole") return whole(values, name);
    return type === "list" ? lines(values, name) : text(values, name);
  };
  return Object.fromEntries(ROWS.map(([name, setting]) => [name, read(name, setting)]));
}

/** For the Definition card, by label. Instants are shown in `zone`. */
export function settingFacts(
  definition: Definition,
  zone: string,
): Record<string, ComponentChildren> {
  const show = (value: string, { type }: Setting): ComponentChildren => {
    if (value === "") return null;
    if (type === "instant") return <Time at={value} zone={zone} />;
    return typeof type === "object" ? type[value] : <span class="note">{value}</span>;
  };
  return Object.fromEntries(
    ROWS.map(([name, setting]) => [setting.label, show(asText(definition[name]), setting)]),
  );
}
