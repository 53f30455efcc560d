// Applies each kind's rules of access to a whole action: whether a token with a prefix may have it,
// and what is left of it without its secrets.
import type { Caller } from "../access/caller.js";
import { type Held, within } from "../base/held.js";
import type { Action, ActionInput } from "./kind.js";
import { kindsOf } from "./kinds.js";

/** Held unless the caller may save or run this action. */
export function refuseAction(caller: Caller, action: ActionInput | null): Held | null {
  if (caller.prefix === null) return null;
  for (const { name, kind, definition } of kindsOf(action)) {
    const refusal = kind.refuseTenant(caller, definition);
    if (refusal) return within(`action.${name}`, refusal);
  }
  return null;
}

/** The action as this caller may read it. */
export function actionSeenBy(caller: Caller, action: Action): Action {
  const [found] = kindsOf(action);
  if (caller.access === "FULL" || !found?.kind.secrets) return action;
  const { name, kind, definition } = found;
  return { [name]: { ...(definition as object), ...kind.secrets?.(definition) } };
}

/**
 * For the record of changes: the action without its secrets, and each secret as text to compare, by
 * its path in a schedule's input. Of a secret list, such as headers, the names are still shown.
 */
export function splitSecrets(action: Action | null): {
  shown: unknown;
  secrets: Record<string, string>;
} {
  const [found] = kindsOf(action);
  if (!found?.kind.secrets) return { shown: action, secrets: {} };
  const shown = { ...(found.definition as Record<string, unknown>) };
  const secrets: Record<string, string> = {};
  for (const [field, standIn] of Object.entries(found.kind.secrets(found.definition))) {
    const value = shown[field];
    secrets[`action.${found.name}.${field}`] =
      typeof value === "string" ? value : JSON.stringify(value);
    if (Array.isArray(value)) shown[field] = value.map(({ name }: { name: string }) => name);
    else if (standIn === null) delete shown[field];
    else shown[field] = standIn;
  }
  return { shown: { [found.name]: shown }, secrets };
}
