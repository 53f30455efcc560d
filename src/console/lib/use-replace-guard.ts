import { useRef } from "preact/hooks";
import { FieldError, type Values } from "./values.js";

/**
 * Saving replaces by name. The guard is given what is stored under that name now, and throws if
 * that is something the form has not shown. `initial` is null in a form for something new.
 */
export function useReplaceGuard(
  noun: string,
  initial: Values | null,
): (stored: Values | null) => void {
  const shown = useRef(initial).current;
  return (stored) => {
    if (JSON.stringify(stored) === JSON.stringify(shown)) return;
    throw new FieldError(
      "name",
      shown
        ? `This ${noun} was changed or deleted since the form was opened. Reload the page, then edit it again.`
        : `A ${noun} has this name already. Choose another, or edit that one.`,
    );
  };
}
