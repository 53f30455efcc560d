import { invalid } from "../../base/held.js";
import type { CadenceKind } from "./kind.js";

/** No triggers at all. The schedule's events are the jobs that are enqueued for it. */
export const onDemandKind: CadenceKind<true> = {
  field: "onDemand",
  needsTimeZone: false,
  parse(definition) {
    const bound = (["start", "end", "count"] as const).find((field) => definition[field] != null);
    if (bound === undefined) return true;
    return invalid(bound, `${bound} limits triggers, and onDemand has none. Leave it out.`);
  },
  triggers: () => ({ next: () => null, previous: () => null, count: () => 0 }),
  inWords: () => "On demand",
};
