import type { ObjectRef, UnionRef } from "@pothos/core";
import { type Held, HELD_REASONS, isHeld } from "../base/held.js";
import { builder, type SchemaTypes } from "./builder.js";

const HeldReasonType = builder.enumType("HeldReason", {
  description: "What kind of decision or correction a Held waits for.",
  values: HELD_REASONS,
});

export const HeldType = builder.objectRef<Held>("Held").implement({
  description: "Duly stored nothing, because it would have had to guess.",
  fields: (t) => ({
    held: t.exposeBoolean("held", { description: "Always true." }),
    reason: t.expose("reason", { type: HeldReasonType }),
    field: t.exposeString("field", {
      nullable: true,
      description:
        "The argument or input field to supply or correct, as a dotted path without the leading `input.`.",
    }),
    message: t.exposeString("message", { description: "What to do next." }),
    choices: t.exposeStringList("choices", {
      description: "Values that would settle it, where there are few.",
    }),
  }),
});

/** The union of a result and Held. */
export function orHeld<Shape>(
  name: string,
  result: ObjectRef<SchemaTypes, Shape>,
): UnionRef<SchemaTypes, Shape | Held> {
  return builder.unionType(name, {
    description: `${result.name}, or a Held that says why there is none.`,
    types: [result, HeldType],
    resolveType: (value) => (isHeld(value) ? HeldType.name : result.name),
  }) as unknown as UnionRef<SchemaTypes, Shape | Held>;
}

export const DeletionResult = orHeld(
  "DeletionResult",
  builder.objectRef<{ id: string }>("Deletion").implement({
    fields: (t) => ({ id: t.exposeID("id", { description: "The id of what was deleted." }) }),
  }),
);
