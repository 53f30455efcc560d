import type { VNode } from "preact";
import type { TriggerOutcome } from "../../client/index.js";

/** Each outcome has its own shape, so that colour is never the only sign. */
const SHAPES: Record<TriggerOutcome | "FAILED", string> = {
  ON_TIME: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  REPLAYED: "M0-6L6 0 0 6-6 0Z",
  SKIPPED: "M-4-4L4 4M4-4L-4 4",
  UNDECIDED: "M-4.5-4.5h9v9h-9Z",
  UPCOMING: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  FAILED: "M0-6L6 5H-6Z",
};

type Outcome = keyof typeof SHAPES;

export function Mark({
  outcome,
  x,
  y,
  scale = 1,
}: {
  outcome: Outcome;
  x: number;
  y: number;
  scale?: number;
}): VNode {
  return (
    <path
      class={`mark ${outcome}`}
      d={SHAPES[outcome]}
      transform={`translate(${x} ${y}) scale(${scale})`}
    />
  );
}

export function MarkIcon({ outcome }: { outcome: Outcome }): VNode {
  return (
    <svg class="mark-icon" viewBox="-7 -7 14 14" aria-hidden="true">
      <Mark outcome={outcome} x={0} y={0} />
    </svg>
  );
}
