// A live list changes by itself. While the user points at its rows or has the keyboard's focus in
// them, none is added, removed or moved, so that a click lands on the row that was meant.
import { useEffect, useRef, useState } from "preact/hooks";

interface StillRows<Row> {
  /** Their content is kept up to date, even while their order is held. */
  rows: Row[];
  /** Whether a row is shown only because the list is held. */
  isGone: (row: Row) => boolean;
  /** For the element that holds the rows. */
  handlers: Record<string, (event: Event) => void>;
}

export function useStillRows<Row>(latest: Row[], keyOf: (row: Row) => string): StillRows<Row> {
  const [isHeld, setHeld] = useState(false);
  const shown = useRef(latest);
  const byKey = new Map(latest.map((row) => [keyOf(row), row]));
  shown.current = isHeld ? shown.current.map((row) => byKey.get(keyOf(row)) ?? row) : latest;

  // A user who searches, presses a button or goes back expects the list to change.
  useEffect(() => {
    const ended = new AbortController();
    const release = ({ type, target }: Event): void => {
      if (type !== "click" || target instanceof HTMLButtonElement) setHeld(false);
    };
    for (const type of ["input", "click", "popstate"])
      addEventListener(type, release, { signal: ended.signal });
    return () => ended.abort();
  }, []);

  return {
    rows: shown.current,
    isGone: (row) => !byKey.has(keyOf(row)),
    handlers: {
      onPointerMove: () => setHeld(true),
      onPointerLeave: ({ currentTarget }) => setHeld(hasKeyboardFocus(currentTarget)),
      onFocusIn: ({ currentTarget }) => setHeld((old) => old || hasKeyboardFocus(currentTarget)),
      onFocusOut: ({ currentTarget }) => setHeld((old) => old && isPointedAt(currentTarget)),
    },
  };
}

function hasKeyboardFocus(rows: EventTarget | null): boolean {
  return rows instanceof Element && rows.matches(":has(:focus-visible)");
}

function isPointedAt(rows: EventTarget | null): boolean {
  return rows instanceof Element && rows.matches(":hover");
}
