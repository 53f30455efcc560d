import type { VNode } from "preact";
import type { EventStatus, Held, ScheduleState, Window } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { type Instant, iso, relativeText, timeText } from "../lib/time.js";
import { jsonText } from "../lib/values.js";
import { enumText, STATES, STATUSES } from "../lib/words.js";

const TONES: Record<ScheduleState | EventStatus, string> = {
  ACTIVE: "good",
  PAUSED: "plain",
  HELD: "warn",
  ENDED: "plain",
  PENDING: "plain",
  RUNNING: "info",
  SUCCEEDED: "good",
  FAILED: "bad",
  CANCELLED: "plain",
};

export function Badge({ of }: { of: ScheduleState | EventStatus }): VNode {
  return <span class={`badge ${TONES[of]}`}>{{ ...STATES, ...STATUSES }[of] ?? enumText(of)}</span>;
}

export function Time({ at, relative }: { at: Instant | null; relative?: boolean }): VNode {
  const { zone, now } = useSession();
  if (at === null) return <span class="muted">–</span>;
  return (
    <>
      <time dateTime={iso(at)} title={iso(at)}>
        {timeText(at, zone, now)}
      </time>
      {relative && (
        <>
          {" "}
          <span class="muted nowrap">({relativeText(at, now)})</span>
        </>
      )}
    </>
  );
}

/** A window reads best in its own zone, where its days begin at midnight. */
export function WindowText({ window: { from, to, timeZone } }: { window: Window }): VNode {
  return (
    <>
      <time dateTime={from}>{timeText(from, timeZone)}</time> until{" "}
      <time dateTime={to}>{timeText(to, timeZone)}</time> <span class="muted">{timeZone}</span>
    </>
  );
}

export function Json({ value }: { value: unknown }): VNode {
  return <pre tabIndex={0}>{jsonText(value)}</pre>;
}

export function HeldNotice({ held }: { held: Held }): VNode {
  return <p class="notice warn">{held.message}</p>;
}
