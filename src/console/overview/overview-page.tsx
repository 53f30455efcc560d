import type { VNode } from "preact";
import { EventTable } from "../events/event-table.js";
import { OverviewDocument, type OverviewQuery } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { NoSchedules } from "../schedules/schedules-page.js";
import { StoppedSchedule } from "../schedules/resume.js";
import { Await, Card, Empty, Page } from "../ui/page.js";

const LATE_BY = "5m";

const LINKS = {
  active: href(["schedules"], { state: "ACTIVE" }),
  held: href(["schedules"], { state: "HELD" }),
  paused: href(["schedules"], { state: "PAUSED" }),
  failed: href(["events"], { status: "FAILED" }),
  late: href(["events"], { status: "PENDING", lateBy: LATE_BY }),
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
  const { held, failed, late, paused, recent } = data;
  const troubles = [
    held.totalCount > 0 && `${plural(held.totalCount, "schedule")} held`,
    failed.totalCount > 0 && `${plural(failed.totalCount, "event")} failed`,
    late.totalCount > 0 && `${plural(late.totalCount, "event")} waiting`,
  ].filter(Boolean);
  const seeAll = (key: "held" | "failed" | "late" | "paused"): VNode | false =>
    data[key].totalCount > data[key].nodes.length && (
      <a href={LINKS[key]}>See all {count(data[key].totalCount)}</a>
    );
  const stat = (key: keyof typeof LINKS, label: string, tone = ""): VNode => (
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
          : "No schedule is held, no event has failed, and nothing is overdue."
      }
    >
      <div class="stats">
        {stat("held", "Held", "warn")}
        {stat("failed", "Failed", "bad")}
        {stat("late", "Waiting", "warn")}
        {stat("running", "Running")}
        {stat("paused", "Paused")}
        {stat("active", "Active")}
      </div>
      {held.totalCount > 0 && (
        <Card title="Held for a decision" actions={seeAll("held")}>
          {held.nodes.map((schedule) => (
            <StoppedSchedule key={schedule.id} schedule={schedule} />
          ))}
        </Card>
      )}
      {failed.totalCount > 0 && (
        <Card title="Failed" actions={seeAll("failed")}>
          <EventTable label="Failed events" events={failed.nodes} />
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
