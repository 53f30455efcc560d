import type { VNode } from "preact";
import type { RetentionReport } from "../../client/index.js";
import { bytes } from "../lib/words.js";

export function Verdict({ report }: { report: RetentionReport }): VNode {
  return report.withinAllowance ? (
    <span class="badge good">Within allowance</span>
  ) : (
    <span class="badge bad">Over allowance</span>
  );
}

/** The retained bytes as a bar, with a notch at the allowance. */
export function Allowance({
  report: { retainedBytes, allowedBytes },
}: {
  report: RetentionReport;
}): VNode {
  const full = Math.max(retainedBytes, allowedBytes, 1) * 1.05;
  const share = (value: number): string => `${(100 * value) / full}%`;
  return (
    <div class="allowance">
      <span>
        <strong>{bytes(retainedBytes)}</strong>{" "}
        <span class="muted">retained, {bytes(allowedBytes)} allowed</span>
      </span>
      <svg aria-hidden="true">
        <rect class="track" y="25%" width="100%" height="50%" rx={3} />
        <rect
          class={retainedBytes > allowedBytes ? "over" : "within"}
          y="25%"
          width={share(retainedBytes)}
          height="50%"
          rx={3}
        />
        <rect class="notch" x={share(allowedBytes)} width={2} height="100%" />
      </svg>
    </div>
  );
}
