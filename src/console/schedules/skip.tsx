// The control that skips an upcoming trigger, or takes that back.
import type { VNode } from "preact";
import type { Trigger } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { milliseconds, timeText } from "../lib/time.js";
import { ActionButton } from "../ui/controls.js";
import { Time } from "../ui/values.js";
import { MarkIcon } from "./timeline-mark.js";

const LISTED = 3;

export function isAhead({ outcome, skipReason, scheduled }: Trigger, now: number): boolean {
  return outcome === "UPCOMING" || (skipReason === "BY_HAND" && milliseconds(scheduled) > now);
}

export function SkipButton({ trigger }: { trigger: Trigger }): VNode | null {
  const { now, zone } = useSession();
  if (!isAhead(trigger, now)) return null;
  const which = { name: trigger.schedule.name, scheduled: trigger.scheduled };
  const time = timeText(trigger.scheduled, zone);
  const isMarked = trigger.outcome === "SKIPPED";
  return (
    <ActionButton
      run={async (client) => (isMarked ? client.unskipTrigger(which) : client.skipTrigger(which))}
      done={() => `The trigger at ${time} will ${isMarked ? "not " : ""}be skipped.`}
    >
      {isMarked ? "Undo skip" : "Skip"}
    </ActionButton>
  );
}

/** The first few of these triggers that are still to come. */
export function Upcoming({ triggers }: { triggers: Trigger[] }): VNode | null {
  const { now } = useSession();
  const ahead = triggers.filter((trigger) => isAhead(trigger, now)).slice(0, LISTED);
  if (ahead.length === 0) return null;
  return (
    <ul class="upcoming" aria-label="Upcoming triggers">
      {ahead.map((trigger) => (
        <li key={trigger.scheduled}>
          <span>
            <MarkIcon outcome={trigger.outcome} /> <Time at={trigger.scheduled} weekday />
            {trigger.outcome === "SKIPPED" && " will be skipped"}
          </span>
          <SkipButton trigger={trigger} />
        </li>
      ))}
    </ul>
  );
}
