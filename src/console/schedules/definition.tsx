import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import {
  bytes,
  CLOSED_MOVES,
  count,
  DIALECTS,
  enumText,
  MODES,
  OVERLAPS,
  plural,
} from "../lib/words.js";
import { Facts } from "../ui/page.js";
import { Json, Time } from "../ui/values.js";
import { writeVariable } from "./command-fields.js";

function Folded({ summary = "Show", text }: { summary?: string; text: string }): VNode {
  return (
    <details>
      <summary>{summary}</summary>
      <code class="note">{text}</code>
    </details>
  );
}

export function Definition({ of }: { of: Schedule["definition"] }): VNode {
  const { cadence, action, window, snapshotFilter: filter } = of;
  const { repeat, closed } = cadence;
  const { command, webhook, retentionCheck: check } = action ?? {};
  const cron = cadence.cron ?? cadence.cronLines?.join("\n");
  return (
    <Facts
      of={{
        Cron: cron && <code class="note">{cron}</code>,
        "Written for": cadence.dialect && DIALECTS[cadence.dialect],
        Rule: cadence.rrule && <code>{cadence.rrule}</code>,
        Every: repeat ? plural(repeat.every, repeat.unit.toLowerCase()) : cadence.every,
        "Time zone": cadence.timeZone,
        Once: cadence.once && <Time at={cadence.once} />,
        Start: cadence.start && <Time at={cadence.start} />,
        End: cadence.end && <Time at={cadence.end} />,
        "Number of times": cadence.count,
        "Closed weekdays": closed?.weekdays.map(enumText).join(", ") || null,
        "Closed dates": closed?.knownThrough && (
          <Folded
            summary={`${count(closed.dates.length)}, known through ${closed.knownThrough}`}
            text={closed.dates.join("\n")}
          />
        ),
        "On a closed day": closed && CLOSED_MOVES[closed.move],
        Since: of.since && <Time at={of.since} />,
        Action: !action && "None: events are only recorded",
        Task: action?.task,
        Command: command?.name,
        Variables: command?.env?.length ? (
          <Folded text={command.env.map(writeVariable).join("\n")} />
        ) : null,
        Webhook: webhook?.secretUrl ? (
          <Folded summary={new URL(webhook.url).origin} text={webhook.url} />
        ) : (
          webhook?.url
        ),
        "Signing secret": webhook?.secret && <Folded text={webhook.secret} />,
        "No retry after":
          (command?.permanentExitCodes ?? webhook?.permanentStatuses)?.join(", ") || null,
        "Retention check":
          check &&
          `${check.task}, ${count(check.cycles)} cycles, ${bytes(check.allowedBytes)} allowed`,
        "Allowed handles": check?.allowedHandles?.toLocaleString("en-US"),
        "Catch-up": MODES[of.catchUp],
        "Catch-up window": of.catchUpWindow,
        "Catch-up limit": of.catchUpLimit,
        Grace: of.grace,
        Overlap: OVERLAPS[of.overlap],
        Jitter: of.jitter,
        Attempts: `Up to ${of.maxAttempts}, first retry after ${of.retryDelay}`,
        Timeout: of.timeout,
        Group: of.group && <a href={href(["groups"])}>{of.group}</a>,
        "Succeed within": of.succeedWithin,
        "Expire after": of.expireAfter,
        "Hold after failures": of.holdAfterFailures,
        Window:
          window &&
          `${window.unit ? `Last ${window.last} × ${window.unit.toLowerCase()}, ${window.includeCurrent ? "with" : "without"} the current one` : `${window.from} to ${window.to}`}, ${window.timeZone}`,
        "Snapshot of": filter && <a href={href(["filters", filter])}>{filter}</a>,
        Anchor: of.anchor && `${enumText(of.anchor)} time`,
        Payload: of.payload != null && <Json value={of.payload} />,
      }}
    />
  );
}
