import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A terminal's codes for colour and the cursor. */
const ESCAPES = new RegExp(`${String.fromCodePoint(0x1b)}\\[[\\d;?]*[A-Za-z]`, "g");
const NEAR_END_PX = 24;

/** It keeps to its last line as it grows, unless the reader has scrolled up or selected text. */
export function AttemptLog({ number, log }: { number: number; log: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  // Replacing the text would drop a selection in it, so new text is appended by hand.
  useLayoutEffect(() => {
    const pre = box.current;
    const [shown, text] = [pre?.textContent ?? "", log.replace(ESCAPES, "")];
    if (!pre || shown === text) return;
    const selection = getSelection();
    const isSelected = selection?.isCollapsed === false && selection.containsNode(pre, true);
    if (text.startsWith(shown)) pre.append(text.slice(shown.length));
    else if (!isSelected) pre.textContent = text;
    if (follows.current && !isSelected) pre.scrollTo(0, pre.scrollHeight);
  });
  return (
    <>
      <p class="hint">Log</p>
      <pre
        ref={box}
        role="group"
        aria-label={`Log of attempt ${number}`}
        tabIndex={0}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        }}
      />
    </>
  );
}
