import type { Held } from "../../client/index.js";

/** A form's text, keyed by the dotted path by which a Held names the field. */
export type Values = Record<string, string>;

/** Text that cannot be sent at all. The form shows it as it shows a Held. */
export class FieldError extends Error {
  readonly field: string;
  readonly choices: string[];

  constructor(field: string, message: string, choices: string[] = []) {
    super(message);
    this.field = field;
    this.choices = choices;
  }

  asHeld(): Held {
    const { field, message, choices } = this;
    return { __typename: "Held", held: true, reason: "INVALID", field, message, choices };
  }
}

export function isHeld(value: unknown): value is Held {
  return typeof value === "object" && value !== null && "held" in value;
}

export function text<Text extends string = string>(values: Values, name: string): Text | undefined {
  return (values[name]?.trim() || undefined) as Text | undefined;
}

/** Undefined until one of the two is chosen. */
export function flag(values: Values, name: string): boolean | undefined {
  return values[name] ? values[name] === "true" : undefined;
}

export function lines(values: Values, name: string): string[] {
  return (values[name] ?? "").split("\n").flatMap((line) => line.trim() || []);
}

/** A list of words, with spaces, commas, semicolons or line ends between them. */
export function items(values: Values, name: string): string[] {
  return (values[name] ?? "").split(/[\s,;]+/).filter(Boolean);
}

export function wholes(values: Values, name: string): number[] {
  return items(values, name).map((typed) => readWhole(name, typed));
}

export function whole(values: Values, name: string): number | undefined {
  const typed = text(values, name);
  return typed === undefined ? undefined : readWhole(name, typed);
}

function readWhole(name: string, typed: string): number {
  if (!/^-?\d+$/.test(typed)) throw new FieldError(name, "Write a whole number, in digits only.");
  if (Math.abs(Number(typed)) >= 2 ** 31) throw new FieldError(name, "That number is too large.");
  return Number(typed);
}

const BYTE_UNITS: Record<string, number> = { kib: 1024, mib: 1024 ** 2, gib: 1024 ** 3 };

export function byteCount(values: Values, name: string): number | undefined {
  const typed = text(values, name);
  if (typed === undefined) return undefined;
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) *(?:([kmg]ib)|b|bytes?)?$/i.exec(typed) ?? [];
  const total = Number(amount) * (BYTE_UNITS[unit.toLowerCase()] ?? 1);
  if (Number.isSafeInteger(total)) return total;
  throw new FieldError(name, "Write a whole number of bytes, such as 4096, 4KiB or 1.5MiB.");
}

export function json(values: Values, name: string): unknown {
  const typed = text(values, name);
  if (typed === undefined) return undefined;
  if (!isJson(typed))
    throw new FieldError(name, 'That is not JSON. Write it like {"plan": "pro"}.');
  const lost = typed.match(/"(?:\\.|[^"\\])*"|\d[\d.e+-]*/gi)?.find(isLostNumber);
  if (lost)
    throw new FieldError(name, `The number ${lost} cannot be kept exactly. Put it in quotes.`);
  return JSON.parse(typed);
}

export function isJson(typed: string): boolean {
  try {
    JSON.parse(typed);
    return true;
  } catch {
    return false;
  }
}

/** Whether a token of JSON is a number that would be stored as null, as 0, or with other digits. */
function isLostNumber(token: string): boolean {
  if (token.startsWith('"')) return false;
  const value = Number(token);
  if (/^\d+$/.test(token)) return String(value) !== token;
  return value === 0 ? /^[^e]*[1-9]/i.test(token) : !Number.isFinite(value);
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
