import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { windowFacts } from "../filters/definition.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { bytes, CLOSED_MOVES, count, DIALECTS, enumText, MODES, plural } from "../lib/words.js";
import { MEASURES } from "../retention/check-fields.js";
import { Facts } from "../ui/page.js";
import { Json, Time } from "../ui/values.js";
import { writeVariable } from "./command-fields.js";
import { sendIfText } from "./send-if-fields.js";
import { settingFacts } from "./settings.js";
import { linesOf } from "./webhook-fields.js";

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
  const session = useSession();
  const zone = cadence.timeZone ?? session.zone;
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
        Once: cadence.once && <Time at={cadence.once} zone={zone} />,
        Cadence: cadence.onDemand && "On demand",
        Start: cadence.start && <Time at={cadence.start} zone={zone} />,
        End: cadence.end && <Time at={cadence.end} zone={zone} />,
        "Number of times": cadence.count,
        "Closed weekdays": closed?.weekdays.map(enumText).join(", ") || null,
        "Closed dates": closed?.knownThrough && (
          <Folded
            summary={`${count(closed.dates.length)}, known through ${closed.knownThrough}`}
            text={closed.dates.join("\n")}
          />
        ),
        "On a closed day": closed && CLOSED_MOVES[closed.move],
        Action: action ? action.ping && "Waits for a ping" : "None: events are only recorded",
        Task: action?.task,
        Command: command?.name,
        Variables: command?.env?.length ? (
          <Folded text={command.env.map(writeVariable).join("\n")} />
        ) : null,
        "What it prints": command?.alertOnOutput && "Is sent as an alert",
        Webhook: webhook?.secretUrl ? (
          <Folded summary={`${new URL(webhook.url).origin} (secret)`} text={webhook.url} />
        ) : (
          webhook?.url
        ),
        "After a 202": webhook?.deferred && "The attempt stays open",
        Headers: webhook?.headers?.length ? <Folded text={linesOf(webhook).join("\n")} /> : null,
        "Signing secret": webhook?.secret && <Folded text={webhook.secret} />,
        "E-mail to": action?.email?.to.join(", "),
        "No retry after":
          (command?.permanentExitCodes ?? webhook?.permanentStatuses)?.join(", ") || null,
        "Retention check":
          check &&
          `${check.task}, ${count(check.cycles)} cycles, ${bytes(check.allowedBytes)} allowed`,
        Measure: check && MEASURES[check.measure],
        "Payload for the check": check?.payload != null && <Json value={check.payload} />,
        "Allowed handles": check?.allowedHandles?.toLocaleString("en-US"),
        "Catch-up": MODES[of.catchUp],
        ...settingFacts(of, zone),
        Group: of.group && <a href={href(["groups", of.group])}>{of.group}</a>,
        ...(window && windowFacts(window)),
        "Snapshot of": filter && <a href={href(["filters", filter])}>{filter}</a>,
        "Sent only if": of.sendIf && sendIfText(of.sendIf),
        Anchor: of.anchor && `${enumText(of.anchor)} time`,
        Payload: of.payload != null && <Json value={of.payload} />,
      }}
    />
  );
}
