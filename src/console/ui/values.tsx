import type { VNode } from "preact";
import type { EventStatus, Health, Held, ScheduleState, Window } from "../../client/index.js";
import { warningsOf, withLabels } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { type Instant, iso, relativeText, timeText, WEEKDAYS, zoned } from "../lib/time.js";
import { jsonText } from "../lib/values.js";
import { enumText, HEALTHS, STATES, STATUSES } from "../lib/words.js";

type Badged = ScheduleState | EventStatus | Health;

const TONES: Record<Badged, string> = {
  OK: "good",
  FAILING: "bad",
  OVERDUE: "warn",
  STALLED: "bad",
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

export function Badge({ of }: { of: Badged }): VNode {
  return (
    <span class={`badge ${TONES[of]}`}>
      {{ ...STATES, ...STATUSES, ...HEALTHS }[of] ?? enumText(of)}
    </span>
  );
}

interface TimeProps {
  at: Instant | null;
  relative?: boolean;
  weekday?: boolean;
  /** In place of the console's zone. It is then named. */
  zone?: string;
}

export function Time({ at, relative, weekday, zone: ownZone }: TimeProps): VNode {
  const { now, ...session } = useSession();
  const zone = ownZone ?? session.zone;
  if (at === null) return <span class="muted">–</span>;
  const aside = [
    weekday && WEEKDAYS[zoned(at, zone).dayOfWeek - 1],
    relative && relativeText(at, now),
    ownZone,
  ]
    .filter(Boolean)
    .join(", ");
  return (
    <>
      <time dateTime={iso(at)} title={iso(at)}>
        {timeText(at, zone, now)}
      </time>
      {aside && (
        <>
          {" "}
          <span class="muted nowrap">({aside})</span>
        </>
      )}
    </>
  );
}

const INSTANT = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{3})?Z)/;

/** One of the server's sentences, with the page's names for buttons, and its times in the page's zone. */
export function Sentence({ of: message }: { of: string }): VNode {
  const parts = withLabels({ message }).split(INSTANT);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 === 1 && Date.parse(part) ? <Time key={index} at={part} /> : part,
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
  return <p class="notice warn">{withLabels(held)}</p>;
}

/** The `warnings` of a result that is shown outside a form. */
export function Warnings({ of }: { of: unknown }): VNode {
  return (
    <>
      {warningsOf(of).map(({ message }) => (
        <p key={message} class="warning">
          <span>
            <strong>Warning:</strong> {withLabels({ message })}
          </span>
        </p>
      ))}
    </>
  );
}
