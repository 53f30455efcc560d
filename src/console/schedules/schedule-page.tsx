import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { EventList } from "../events/events-page.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { bytes, count, enumText, MODES, OVERLAPS } from "../lib/words.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Badge, Json, Sentence, Time, Warnings } from "../ui/values.js";
import { DeleteSchedule, ScheduleActions } from "./schedule-actions.js";
import { WhyStopped } from "./resume.js";
import { Timeline } from "./timeline.js";

export function SchedulePage({ name, params }: { name: string; params: URLSearchParams }): VNode {
  const query = useQuery((client) => client.schedule({ name }), name);
  return (
    <Await query={query}>
      {(schedule) =>
        schedule ? (
          <ScheduleView schedule={schedule} params={params} />
        ) : (
          <NotFound noun="schedule" />
        )
      }
    </Await>
  );
}

function ScheduleView({
  schedule,
  params,
}: {
  schedule: Schedule;
  params: URLSearchParams;
}): VNode {
  const { name, state, tally, next, definition } = schedule;
  return (
    <Page
      title={name}
      parent={{ label: "Schedules", href: href(["schedules"]) }}
      badge={<Badge of={state} />}
      lead={
        <>
          <Sentence text={schedule.inWords} />
          {next && (
            <>
              {" "}
              · next <Time at={next} weekday relative />
            </>
          )}
        </>
      }
      actions={<ScheduleActions schedule={schedule} />}
    >
      {definition.description && <p class="note">{definition.description}</p>}
      {(state === "HELD" || state === "PAUSED") && (
        <div class={state === "HELD" ? "notice warn" : "notice"}>
          <WhyStopped schedule={schedule} />
        </div>
      )}
      <Warnings of={schedule} />
      <div class="stats">
        <p class="stat">
          <strong>{count(tally.onTime)}</strong> On time
        </p>
        <p class="stat">
          <strong>{count(tally.replayed)}</strong> Replayed
        </p>
        <p class="stat">
          <strong>{count(tally.skipped)}</strong> Skipped
        </p>
        <p class={tally.undecided > 0 ? "stat warn" : "stat"}>
          <strong>{count(tally.undecided)}</strong> Undecided
        </p>
      </div>
      <Timeline name={name} params={params} />
      <EventList schedule={name} params={params} />
      <Card title="Definition" actions={<DeleteSchedule name={name} />}>
        <Definition of={definition} />
      </Card>
    </Page>
  );
}

function Definition({ of }: { of: Schedule["definition"] }): VNode {
  const { cadence, action, window, snapshotFilter: filter } = of;
  const check = action?.retentionCheck;
  return (
    <Facts
      of={{
        Cron: cadence.cron && (
          <>
            <code>{cadence.cron}</code> {cadence.timeZone}
          </>
        ),
        Every: cadence.every,
        Once: cadence.once && <Time at={cadence.once} />,
        Start: cadence.start && <Time at={cadence.start} />,
        End: cadence.end && <Time at={cadence.end} />,
        Action: !action && "None: events are only recorded",
        Task: action?.task,
        Webhook: action?.webhook?.url,
        "Signing secret": action?.webhook?.secret && (
          <details>
            <summary>Show</summary>
            <code>{action.webhook.secret}</code>
          </details>
        ),
        "Retention check":
          check &&
          `${check.task}, ${count(check.cycles)} cycles, ${bytes(check.allowedBytes)} allowed`,
        "Catch-up": MODES[of.catchUp],
        "Catch-up window": of.catchUpWindow,
        "Catch-up limit": of.catchUpLimit,
        Grace: of.grace,
        Overlap: OVERLAPS[of.overlap],
        Jitter: of.jitter,
        Attempts: `Up to ${of.maxAttempts}, first retry after ${of.retryDelay}`,
        Timeout: of.timeout,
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
