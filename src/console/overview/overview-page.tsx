import type { VNode } from "preact";
import { EventTable } from "../events/event-table.js";
import { OverviewDocument, type OverviewQuery } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { NoSchedules } from "../schedules/schedules-page.js";
import { Trouble } from "../schedules/health.js";
import { StoppedSchedule } from "../schedules/resume.js";
import { Await, Card, Empty, Page } from "../ui/page.js";

const LATE_BY = "5m";

const LINKS = {
  active: href(["schedules"], { state: "ACTIVE" }),
  held: href(["schedules"], { state: "HELD" }),
  paused: href(["schedules"], { state: "PAUSED" }),
  failed: href(["events"], { status: "FAILED", dismissed: "false" }),
  retrying: href(["events"], { status: "PENDING", attempted: "true" }),
  unhealthy: href(["schedules"], { health: "UNHEALTHY" }),
  stalled: href(["schedules"], { health: "STALLED" }),
  overdue: href(["schedules"], { health: "OVERDUE" }),
  failing: href(["schedules"], { health: "FAILING" }),
  late: href(["events"], { status: "PENDING", attempted: "false", lateBy: LATE_BY }),
  running: href(["events"], { status: "RUNNING" }),
};

export function OverviewPage(): VNode {
  const query = useQuery((client) => client.request(OverviewDocument, { lateBy: LATE_BY }), null);
  return (
    <Await query={query}>
      {(data) =>
        data.all.totalCount === 0 ? (
          <Page title="Welcome to Duly">
            <Card>
              <NoSchedules />
            </Card>
          </Page>
        ) : (
          <Overview data={data} />
        )
      }
    </Await>
  );
}

function Overview({ data }: { data: OverviewQuery }): VNode {
  const { held, failed, retrying, late, paused, recent, stalled, overdue, failing } = data;
  const unhealthy = [stalled, overdue, failing].flatMap(({ nodes }) => nodes);
  const unhealthyCount = stalled.totalCount + overdue.totalCount + failing.totalCount;
  const troubles = [
    held.totalCount > 0 && `${plural(held.totalCount, "schedule")} held`,
    stalled.totalCount > 0 && `${plural(stalled.totalCount, "schedule")} stalled`,
    overdue.totalCount > 0 && `${plural(overdue.totalCount, "schedule")} overdue`,
    failing.totalCount > 0 && `${plural(failing.totalCount, "schedule")} failing`,
    failed.totalCount > 0 && `${plural(failed.totalCount, "event")} failed`,
    retrying.totalCount > 0 && `${plural(retrying.totalCount, "event")} retrying`,
    late.totalCount > 0 && `${plural(late.totalCount, "event")} waiting`,
  ].filter(Boolean);
  const seeAll = (key: "held" | "failed" | "retrying" | "late" | "paused"): VNode | false =>
    data[key].totalCount > data[key].nodes.length && (
      <a href={LINKS[key]}>See all {count(data[key].totalCount)}</a>
    );
  const stat = (key: Exclude<keyof typeof LINKS, "unhealthy">, label: string, tone = ""): VNode => (
    <a href={LINKS[key]} class={`stat ${data[key].totalCount > 0 ? tone : ""}`}>
      <strong>{count(data[key].totalCount)}</strong> {label}
    </a>
  );

  return (
    <Page
      title={troubles.join(", ") || "All is well"}
      lead={
        troubles.length > 0
          ? "What needs you comes first. This page updates by itself."
          : "No schedule is held, stalled, overdue or failing, and no event needs you."
      }
    >
      <h2 class="hint">Schedules</h2>
      <div class="stats">
        {stat("held", "Held", "warn")}
        {stat("stalled", "Stalled", "bad")}
        {stat("overdue", "Overdue", "warn")}
        {stat("failing", "Failing", "bad")}
        {stat("paused", "Paused")}
        {stat("active", "Active")}
      </div>
      <h2 class="hint">Events</h2>
      <div class="stats">
        {stat("failed", "Failed", "bad")}
        {stat("retrying", "Retrying", "warn")}
        {stat("late", "Waiting", "warn")}
        {stat("running", "Running")}
      </div>
      {held.totalCount > 0 && (
        <Card title="Held for a decision" actions={seeAll("held")}>
          {held.nodes.map((schedule) => (
            <StoppedSchedule key={schedule.id} schedule={schedule} />
          ))}
        </Card>
      )}
      {unhealthyCount > 0 && (
        <Card
          title="Not healthy"
          actions={
            unhealthyCount > unhealthy.length && (
              <a href={LINKS.unhealthy}>See all {count(unhealthyCount)}</a>
            )
          }
        >
          {unhealthy.map((schedule) => (
            <Trouble key={schedule.id} schedule={schedule} named />
          ))}
        </Card>
      )}
      {failed.totalCount > 0 && (
        <Card title="Failed" actions={seeAll("failed")}>
          <EventTable label="Failed events" events={failed.nodes} />
        </Card>
      )}
      {retrying.totalCount > 0 && (
        <Card title="Waiting for a retry" actions={seeAll("retrying")}>
          <EventTable label="Retrying events" events={retrying.nodes} />
        </Card>
      )}
      {late.totalCount > 0 && (
        <Card title={`Still waiting, over ${LATE_BY} after they were due`} actions={seeAll("late")}>
          <EventTable label="Waiting events" events={late.nodes} />
        </Card>
      )}
      {paused.totalCount > 0 && (
        <Card title="Paused" actions={seeAll("paused")}>
          {paused.nodes.map((schedule) => (
            <StoppedSchedule key={schedule.id} schedule={schedule} />
          ))}
        </Card>
      )}
      <Card title="Latest events" actions={<a href={href(["events"])}>All events</a>}>
        {recent.nodes.length > 0 ? (
          <EventTable label="Latest events" events={recent.nodes} />
        ) : (
          <Empty title="Nothing has run yet">
            <p>An event appears here as soon as a trigger comes due.</p>
          </Empty>
        )}
      </Card>
    </Page>
  );
}
