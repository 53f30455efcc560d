import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Event } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useLoad } from "../lib/use-query.js";
import { comparedBytes, ORIGINS, plural } from "../lib/words.js";
import { Awaited } from "../schedules/pipeline.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Json, Sentence, Time, WindowText } from "../ui/values.js";
import { EventActions } from "./event-actions.js";
import { Attempts, Status } from "./event-table.js";

const LOG_POLL_MS = 1000;

export function EventPage({ id }: { id: string }): VNode {
  const { client, refreshes } = useSession();
  const [polls, setPolls] = useState(0);
  const query = useLoad(() => client.event({ id }), id, refreshes + polls);
  const isRunning = query.data?.status === "RUNNING";
  // No subscription tells of a log's new lines.
  useEffect(() => {
    if (!isRunning) return undefined;
    const timer = setInterval(() => document.hidden || setPolls((old) => old + 1), LOG_POLL_MS);
    return () => clearInterval(timer);
  }, [isRunning]);
  return (
    <Await query={query}>
      {(event) => (event ? <EventView event={event} /> : <NotFound noun="event" />)}
    </Await>
  );
}

function EventView({ event }: { event: Event }): VNode {
  const { zone, canWrite } = useSession();
  const { schedule, snapshot, retentionReport: report } = event;
  return (
    <Page
      title={`Event due ${timeText(event.scheduled, zone)}`}
      parent={{ label: schedule.name, href: href(["schedules", schedule.name]) }}
      badge={<Status event={event} />}
      actions={<EventActions event={event} />}
    >
      {event.waitingFor && (
        <p class="notice">
          <Sentence of={event.waitingFor} />
        </p>
      )}
      <Card>
        <Facts
          of={{
            Key: event.key !== null && <code>{event.key}</code>,
            Origin: ORIGINS[event.origin],
            Due: <Time at={event.scheduled} relative />,
            "Moved from": event.nominal && <Time at={event.nominal} weekday />,
            Began: <Time at={event.actual} />,
            Finished: <Time at={event.finishedAt} />,
            "Next attempt": event.nextAttemptAt && <Time at={event.nextAttemptAt} relative />,
            "Comes after": event.awaited && <Awaited awaited={event.awaited} />,
            Window: event.window && <WindowText window={event.window} />,
            Snapshot: snapshot && (
              <a href={href(["snapshots", snapshot.id])}>{plural(snapshot.count, "record")}</a>
            ),
            "Retention report": report?.id && (
              <a href={href(["retention", report.id])}>
                {comparedBytes(report.retainedBytes, report.allowedBytes).join(" retained, ")}{" "}
                allowed
              </a>
            ),
            Id: <code>{event.id}</code>,
          }}
        />
      </Card>
      <Card title="Attempts">
        {event.attempts.length > 0 ? (
          <Attempts attempts={event.attempts} />
        ) : (
          <p class={event.error ? "error" : "muted"}>
            <Sentence of={event.error ?? "No attempt has begun."} />
          </p>
        )}
        {!canWrite && event.attempts.length > 0 && (
          <p class="hint">Logs are withheld from a read-only token, since they may hold secrets.</p>
        )}
      </Card>
      {event.payload != null && (
        <Card title="Payload">
          <Json value={event.payload} />
        </Card>
      )}
      {event.output != null && (
        <Card title="Output">
          <Json value={event.output} />
        </Card>
      )}
    </Page>
  );
}
