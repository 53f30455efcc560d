import type { VNode } from "preact";
import { outcomeOf, spanText } from "../../base/words.js";
import type { Event } from "../../client/index.js";
import { href } from "../lib/route.js";
import { milliseconds } from "../lib/time.js";
import { enumText, ORIGINS, plural } from "../lib/words.js";

import { Awaited } from "../schedules/pipeline.js";
import { Table } from "../ui/table.js";
import { Badge, Sentence, Time } from "../ui/values.js";
import { AttemptLog } from "./attempt-log.js";
import { EventActions } from "./event-actions.js";

interface EventTableProps {
  label: string;
  events: Event[];
  oneSchedule?: boolean;
}

export function EventTable({ label, events, oneSchedule }: EventTableProps): VNode {
  return (
    <Table
      label={label}
      rows={events}
      rowKey={(event) => event.id}
      columns={[
        !oneSchedule && {
          title: "Schedule",
          kind: "lead",
          cell: ({ schedule: { name } }) => <a href={href(["schedules", name])}>{name}</a>,
        },
        {
          title: "Due",
          kind: oneSchedule ? "lead" : undefined,
          cell: (event) => (
            <a href={href(["events", event.id])}>
              <Time at={event.scheduled} />
            </a>
          ),
        },
        events.some(({ key }) => key !== null) && {
          title: "Key",
          cell: ({ key }) => key !== null && <code>{key}</code>,
        },
        {
          title: "Status",
          cell: (event) => (
            <>
              <Status event={event} />
              {event.waitingFor && (
                <p class="hint reason">
                  <Sentence of={event.waitingFor} />
                </p>
              )}
            </>
          ),
        },
        { title: "Origin", cell: (event) => <Origin event={event} /> },
        { title: "Attempts", cell: (event) => <AttemptSummary event={event} /> },
        { title: "Actions", kind: "actions", cell: (event) => <EventActions event={event} /> },
      ]}
    />
  );
}

export function Status({ event: { status, cancelReason, dismissedAt } }: { event: Event }): VNode {
  const aside = dismissedAt ? "Dismissed" : cancelReason && enumText(cancelReason);
  return (
    <>
      <Badge of={status} /> {aside && <span class="muted">{aside}</span>}
    </>
  );
}

function Origin({ event: { origin, scheduled, actual } }: { event: Event }): VNode {
  const delay = actual === null ? 0 : milliseconds(actual) - milliseconds(scheduled);
  return (
    <span class="nowrap">
      {ORIGINS[origin]}
      {delay >= 1000 && <span class="muted"> {spanText(delay)} later</span>}
    </span>
  );
}

function AttemptSummary({ event: { id, attempts, awaited } }: { event: Event }): VNode {
  const last = attempts.at(-1);
  if (awaited)
    return (
      <span>
        None. Needs <Awaited awaited={awaited} />
      </span>
    );
  if (!last) return <span class="muted">None</span>;
  return (
    <>
      <details class="attempts">
        <summary>
          {plural(attempts.length, "attempt")}
          {last.error && <span class="error"> {last.error.split("\n", 1)[0]?.slice(0, 120)}</span>}
        </summary>
        <Attempts attempts={attempts} />
      </details>
      {last.error && <a href={href(["events", id])}>See the log</a>}
    </>
  );
}

/** Only an event's own page asks for the last two. */
type Attempt = Event["attempts"][number] & { exitCode?: number | null; log?: string | null };

export function Attempts({ attempts }: { attempts: Attempt[] }): VNode {
  return (
    <ol class="attempt-list" reversed>
      {attempts
        .toReversed()
        .map(({ number, startedAt, finishedAt, error, httpStatus, exitCode, log }) => (
          <li key={number} value={number}>
            <Time at={startedAt} />
            <span class="muted">
              {finishedAt === null
                ? " · running"
                : ` · ${outcomeOf({ error })} after ${spanText(milliseconds(finishedAt) - milliseconds(startedAt))}`}
              {httpStatus !== null && ` · HTTP ${httpStatus}`}
              {exitCode != null && ` · exit code ${exitCode}`}
            </span>
            {error && <pre tabIndex={0}>{error}</pre>}
            {log && <AttemptLog number={number} log={log} />}
          </li>
        ))}
    </ol>
  );
}
