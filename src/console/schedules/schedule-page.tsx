import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { ChangeList } from "../access/changes.js";
import { EventList } from "../events/events-page.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { ProblemTable } from "../problems/problem-table.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { Time, Warnings } from "../ui/values.js";
import { Definition } from "./definition.js";
import { DeleteSchedule, EndSchedule } from "./end.js";
import { RunTimes, StateBadges } from "./health.js";
import { PingCard } from "./ping.js";
import { Pipeline } from "./pipeline.js";
import { ScheduleActions } from "./schedule-actions.js";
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
  const { name, state, tally, next, definition, endedAt } = schedule;
  // A hold has a notice of its own.
  const problems = schedule.problems.filter(({ code }) => code !== "HELD");
  return (
    <Page
      title={name}
      parent={{ label: "Schedules", href: href(["schedules"]) }}
      badge={<StateBadges schedule={schedule} />}
      lead={
        <>
          {schedule.inWords}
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
      {endedAt && (
        <div class="notice">
          {schedule.note && <p class="note">{schedule.note}</p>}
          <p class="muted">
            Ended on <Time at={endedAt} />.
          </p>
        </div>
      )}
      {problems.length > 0 ? (
        <Card title="Problems">
          <ProblemTable rows={problems.map((problem) => ({ ...problem, schedule }))} oneSchedule />
        </Card>
      ) : (
        schedule.healthInWords && <p class="notice warn">{schedule.healthInWords}</p>
      )}
      <Warnings of={schedule} />
      {!definition.cadence.onDemand && (
        <>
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
          <PingCard of={definition} />
          <Pipeline schedule={schedule} />
          <Timeline name={name} params={params} />
        </>
      )}
      {definition.action && <RunTimes name={name} />}
      <EventList schedule={name} params={params} />
      <Card
        title="Definition"
        actions={
          <>
            {!endedAt && <EndSchedule name={name} />}
            <DeleteSchedule name={name} />
          </>
        }
      >
        <Definition of={definition} />
      </Card>
      <ChangeList schedule={name} />
    </Page>
  );
}
