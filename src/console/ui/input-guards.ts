// The page changes under the pointer and the keyboard. These keep both on what the user meant.

const DOUBLE_CLICK_MS = 500;
const SAME_SPOT_PX = 8;

let lastClick: MouseEvent | null = null;
let guardedUntil = 0;

/**
 * Called as a click starts a change: the same click again is then ignored for a moment, whatever has
 * moved under it. Returns a function that lifts this, for a change that failed.
 */
export function guardAgainstRepeat(): () => void {
  guardedUntil = performance.now() + DOUBLE_CLICK_MS;
  return () => {
    guardedUntil = 0;
  };
}

export function ignoreDoubleClicks(): void {
  // Whoever has typed or chosen something in between means the next click, however soon it comes.
  addEventListener("input", () => (guardedUntil = 0), { capture: true });
  addEventListener(
    "click",
    (click) => {
      if (lastClick && isRepeat(click, lastClick)) {
        click.preventDefault();
        click.stopPropagation();
        // A key that is held down repeats for as long as it is held.
        guardAgainstRepeat();
      } else {
        lastClick = click;
        guardedUntil = 0;
      }
    },
    { capture: true },
  );
}

function isRepeat(click: MouseEvent, before: MouseEvent): boolean {
  const control = controlOf(click);
  if (!control) return false;
  const isSameControl = control === controlOf(before);
  if (click.detail > 1 && (guardedUntil > 0 || !isSameControl)) return true;
  if (performance.now() > guardedUntil) return false;
  const isByKeyboard = click.detail === 0;
  const moved = Math.hypot(click.clientX - before.clientX, click.clientY - before.clientY);
  return isByKeyboard ? isSameControl : moved < SAME_SPOT_PX;
}

function controlOf({ target }: MouseEvent): Element | null {
  return target instanceof Element ? target.closest("button, a") : null;
}

/** When the focused control goes, as Pause does once it has paused, the page's content takes the focus. */
export function keepFocus(): void {
  let focused: EventTarget | null = null;
  addEventListener("focusin", ({ target }) => (focused = target));
  new MutationObserver(() => {
    const isGone = focused instanceof Element && !focused.isConnected;
    if (isGone && document.activeElement === document.body)
      document.querySelector("main")?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}

/**
 * A table holds its own rows still, but what is above it may grow or go. The page then scrolls to
 * keep the row under the mouse. Where it cannot, a click on the row that took its place is ignored.
 */
export function keepPointedRow(): void {
  let pointed: { row: Element; top: number } | null = null;
  const rowOf = ({ target }: Event): Element | null =>
    target instanceof Element ? target.closest("tbody tr") : null;
  const point = (row: Element | null): void => {
    pointed = row && { row, top: row.getBoundingClientRect().top };
  };
  addEventListener("pointermove", (move) =>
    point(move.pointerType === "mouse" ? rowOf(move) : null),
  );
  addEventListener("scroll", () => point(pointed?.row ?? null));
  for (const type of ["wheel", "keydown", "touchstart", "popstate"])
    addEventListener(type, () => point(null));
  addEventListener(
    "click",
    (click) => {
      const row = rowOf(click);
      if (pointed && row && row !== pointed.row) {
        click.preventDefault();
        click.stopPropagation();
      }
      point(null);
    },
    { capture: true },
  );
  new MutationObserver(() => {
    if (!pointed?.row.isConnected) return;
    const moved = pointed.row.getBoundingClientRect().top - pointed.top;
    if (moved !== 0) scrollBy(0, moved);
  }).observe(document.body, { childList: true, characterData: true, subtree: true });
}
