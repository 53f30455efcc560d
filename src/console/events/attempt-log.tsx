import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A terminal's codes for colour and the cursor. */
const ESCAPES = new RegExp(`${String.fromCodePoint(0x1b)}\\[[\\d;?]*[A-Za-z]`, "g");
const NEAR_END_PX = 24;

/** It keeps to its last line as it grows, unless the reader has scrolled up. */
export function AttemptLog({ number, log }: { number: number; log: string }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [log]);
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
      >
        {log.replace(ESCAPES, "")}
      </pre>
    </>
  );
}
