import type { VNode } from "preact";
import type { Event } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { bytes, ORIGINS, plural } from "../lib/words.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Badge, Json, Time, WindowText } from "../ui/values.js";
import { Attempts, EventAction } from "./event-table.js";

export function EventPage({ id }: { id: string }): VNode {
  const query = useQuery((client) => client.event({ id }), id);
  return (
    <Await query={query}>
      {(event) => (event ? <EventView event={event} /> : <NotFound noun="event" />)}
    </Await>
  );
}

function EventView({ event }: { event: Event }): VNode {
  const { zone } = useSession();
  const { schedule, snapshot, retentionReport: report } = event;
  return (
    <Page
      title={`Event due ${timeText(event.scheduled, zone)}`}
      parent={{ label: schedule.name, href: href(["schedules", schedule.name]) }}
      badge={<Badge of={event.status} />}
      actions={<EventAction event={event} />}
    >
      <Card>
        <Facts
          of={{
            Origin: ORIGINS[event.origin],
            Due: <Time at={event.scheduled} relative />,
            Began: <Time at={event.actual} />,
            Finished: <Time at={event.finishedAt} />,
            "Next attempt": event.nextAttemptAt && <Time at={event.nextAttemptAt} relative />,
            Window: event.window && <WindowText window={event.window} />,
            Snapshot: snapshot && (
              <a href={href(["snapshots", snapshot.id])}>{plural(snapshot.count, "record")}</a>
            ),
            "Retention report": report?.id && (
              <a href={href(["retention", report.id])}>{bytes(report.retainedBytes)} retained</a>
            ),
            Id: <code>{event.id}</code>,
          }}
        />
      </Card>
      <Card title="Attempts">
        {event.attempts.length > 0 ? (
          <Attempts attempts={event.attempts} />
        ) : (
          <p class="muted">No attempt has begun.</p>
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
