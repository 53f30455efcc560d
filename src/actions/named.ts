// What tasks and commands share: the operator names them, and a tenant's token lists those it may use.
import type { Caller } from "../access/caller.js";
import { type Held, notFound, quote } from "../base/held.js";

const MOST_CHOICES = 20;

/** The answer is the same whether or not the server has the task, so a tenant learns no names. */
export function refuseUnlisted({ tasks }: Caller, field: string | null, name: string): Held | null {
  if (tasks === null || tasks.includes(name)) return null;
  const message = `${quote(name)} is not among this token's tasks and commands.`;
  return notFound(field, message, asChoices(tasks));
}

/** The choices of a Held. A long list would not help, so it is left out. */
export function asChoices(names: readonly string[]): readonly string[] {
  return names.length <= MOST_CHOICES ? names : [];
}
