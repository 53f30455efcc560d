import type { Held } from "../../client/index.js";

/** A form's text, keyed by the dotted path by which a Held names the field. */
export type Values = Record<string, string>;

/** Text that cannot be sent at all. The form shows it as it shows a Held. */
export class FieldError extends Error {
  readonly field: string;

  constructor(field: string, message: string) {
    super(message);
    this.field = field;
  }
}

export function isHeld(value: unknown): value is Held {
  return typeof value === "object" && value !== null && "held" in value;
}

export function text<Text extends string = string>(values: Values, name: string): Text | undefined {
  return (values[name]?.trim() || undefined) as Text | undefined;
}

export function whole(values: Values, name: string, largest = 2 ** 31 - 1): number | undefined {
  const typed = text(values, name);
  if (typed === undefined) return undefined;
  if (!/^-?\d+$/.test(typed)) throw new FieldError(name, "Write a whole number, in digits only.");
  if (Math.abs(Number(typed)) > largest) throw new FieldError(name, "That number is too large.");
  return Number(typed);
}

export function json(values: Values, name: string): unknown {
  const typed = text(values, name);
  try {
    return typed === undefined ? undefined : JSON.parse(typed);
  } catch {
    throw new FieldError(name, 'That is not JSON. Write it like {"plan": "pro"}.');
  }
}

export function jsonText(value: unknown): string {
  return value == null ? "" : JSON.stringify(value, null, 2);
}

/** The plain fields of a definition, as a form's text. */
export function flatten(definition: object | null | undefined, prefix = ""): Values {
  const values: Values = {};
  for (const [key, value] of Object.entries(definition ?? {})) {
    if (typeof value !== "object") values[prefix + key] = String(value);
  }
  return values;
}
