// Read, change, save. Saving replaces a whole definition, and a form shows only some of its fields.
import { FieldError, type Values } from "./values.js";

/** The form value that holds, as JSON, the definition that the form was opened with. */
export const SAVED = "saved";

export function savedIn<Definition>(values: Values, name = SAVED): Definition | null {
  return values[name] ? (JSON.parse(values[name]) as Definition) : null;
}

/**
 * `saved`, with the user's edits. `before` and `after` are what the form makes of its first and its
 * present values; wherever they agree, or say nothing, `saved` stays exactly as it is.
 */
export function withEdits<Input>(saved: unknown, before: Input, after: Input): Input {
  if (JSON.stringify(before) === JSON.stringify(after)) return saved as Input;
  if (!isObject(saved) || !isObject(before) || !isObject(after)) return after;
  const [stored, old, edited] = [saved, before, after].map((each) => new Map(Object.entries(each)));
  const keys = Object.keys({ ...after, ...saved });
  return Object.fromEntries(
    keys.map((key) => [key, withEdits(stored?.get(key), old?.get(key), edited?.get(key))]),
  ) as Input;
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The names of the fields that are set in `saved`, other than `known`. */
export function otherFields(saved: object | null | undefined, known: string[]): string[] {
  return Object.entries(saved ?? {})
    .filter(([name, value]) => value != null && !known.includes(name))
    .map(([name]) => name);
}

/** Throws if what is stored under the form's name is not what the form was opened with. */
export function checkUnchanged(noun: string, values: Values, stored: object | undefined): void {
  if (JSON.stringify(stored) !== values[SAVED]) throw changedMeanwhile(noun, values);
}

export function changedMeanwhile(noun: string, values: Values): FieldError {
  return new FieldError(
    "name",
    values[SAVED]
      ? `This ${noun} was changed or deleted since the form was opened. Reload the page, then edit it again.`
      : `A ${noun} has this name already. Choose another, or edit that one.`,
  );
}
