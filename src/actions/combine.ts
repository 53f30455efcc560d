import { invalid, isHeld, missing, within } from "../base/held.js";
import { checkUnchanged } from "../base/payload.js";
import { usesOnly } from "../base/stored.js";
import type { Action, ActionKind, Actions } from "./kind.js";

type Name = keyof Action;

export type ActionKinds = { [Kind in Name]: ActionKind<never, NonNullable<Action[Kind]>> };

/** Hands each action to the kind that its one field names. */
export function combineKinds(kinds: ActionKinds): Actions {
  const names = Object.keys(kinds) as Name[];
  const kindOf = (name: Name): ActionKind<unknown, unknown> => kinds[name];
  const nameOf = (action: Action): Name | undefined => names.find((name) => action[name] != null);

  function open(action: Action): { kind: ActionKind<unknown, unknown>; definition: unknown } {
    const name = nameOf(action);
    if (!name) throw new Error(`This server has no action of kind ${Object.keys(action).join()}.`);
    return { kind: kindOf(name), definition: action[name] };
  }

  return {
    provides: names.flatMap((name) => kinds[name].provides),
    knows(action) {
      const name = nameOf(action);
      return name !== undefined && usesOnly([name], action) && kindOf(name).knows(action[name]);
    },
    define(input, previous) {
      const [name, another] = names.filter((one) => input[one] != null);
      if (another) return invalid(null, "An action does one thing. Keep one of its fields.", names);
      if (!name) {
        return missing(
          null,
          "The action is empty. Give one of its fields, or leave it out.",
          names,
        );
      }
      const defined = kindOf(name).define(input[name], previous?.[name] ?? null);
      if (isHeld(defined)) return within(name, defined);
      return {
        definition: { [name]: defined.definition },
        warnings: defined.warnings?.map((warning) => within(name, warning)) ?? [],
      };
    },
    requirementOf(action) {
      const { kind, definition } = open(action);
      return kind.requirementOf(definition);
    },
    dependencyOf(action) {
      const { kind, definition } = open(action);
      return kind.dependencyOf(definition);
    },
    canBeStopped(action) {
      const { kind, definition } = open(action);
      return kind.canBeStopped(definition);
    },
    checkPayload(action, payload) {
      const { kind, definition } = open(action);
      return kind.checkPayload?.(definition, payload) ?? Promise.resolve(checkUnchanged(payload));
    },
    run(action, event, context) {
      const { kind, definition } = open(action);
      return kind.run(definition, event, context);
    },
    async stop() {
      await Promise.all(names.map((name) => kinds[name].stop()));
    },
  };
}
