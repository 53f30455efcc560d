// The first page. Its headline and its first list are the server's `problems`, and nothing else.
import type { VNode } from "preact";
import { EventTable } from "../events/event-table.js";
import { OverviewDocument, type OverviewQuery, ProblemListDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { ProblemTable } from "../problems/problem-table.js";
import { StoppedSchedule } from "../schedules/resume.js";
import { NoSchedules } from "../schedules/schedules-page.js";
import { Await, Card, Empty, Page } from "../ui/page.js";

const LINKS = {
  active: href(["schedules"], { state: "ACTIVE" }),
  held: href(["schedules"], { state: "HELD" }),
  paused: href(["schedules"], { state: "PAUSED" }),
  stalled: href(["schedules"], { health: "STALLED" }),
  overdue: href(["schedules"], { health: "OVERDUE" }),
  failing: href(["schedules"], { health: "FAILING" }),
  failed: href(["events"], { status: "FAILED", dismissed: "false" }),
  retrying: href(["events"], { status: "PENDING", attempted: "true" }),
  late: href(["events"], { status: "PENDING", attempted: "false", lateBy: "0s" }),
  running: href(["events"], { status: "RUNNING" }),
};

export function OverviewPage(): VNode {
  const { outage } = useSession();
  const list = useQuery((client) => client.request(ProblemListDocument, { first: 8 }), null);
  const rest = useQuery((client) => client.request(OverviewDocument), null);
  const { nodes, totalCount } = list.data?.problems ?? { nodes: [], totalCount: 0 };
  const isLoading = !(list.data ?? list.error) || (totalCount === 0 && !(rest.data ?? rest.error));
  if (isLoading) return <p class="loading">Loading…</p>;

  const isDown = nodes.some(({ code }) => code === "DATABASE");
  const [title, lead] =
    outage === "Offline" || list.error
      ? ["Not known", "Duly cannot say now whether all is well."]
      : isDown
        ? ["Duly cannot write to its database", "Its other problems are not known until it can."]
        : totalCount > 0
          ? [plural(totalCount, "problem"), "Oldest first. This page updates by itself."]
          : rest.data?.all.totalCount === 0
            ? ["Welcome to Duly"]
            : ["All is well", "Nothing needs a person."];
  const seeAll = totalCount > nodes.length && (
    <a href={href(["problems"])}>See all {count(totalCount)}</a>
  );
  return (
    <Page title={title} lead={lead} isHeadline>
      {totalCount > 0 && (
        <Card title="Problems" actions={seeAll}>
          <ProblemTable rows={nodes} />
        </Card>
      )}
      {!isDown && (
        <Await query={rest}>
          {(data) =>
            data.all.totalCount > 0 ? (
              <Activity data={data} isWell={totalCount === 0} />
            ) : (
              <Card>
                <NoSchedules />
              </Card>
            )
          }
        </Await>
      )}
    </Page>
  );
}

function Activity({ data, isWell }: { data: OverviewQuery; isWell: boolean }): VNode {
  const { failed, retrying, paused, recent } = data;
  const seeAll = (key: "failed" | "retrying" | "paused"): VNode | false =>
    data[key].totalCount > data[key].nodes.length && (
      <a href={LINKS[key]}>See all {count(data[key].totalCount)}</a>
    );
  const stat = (key: keyof typeof LINKS, label: string, tone = ""): VNode => (
    <a href={LINKS[key]} class={`stat ${data[key].totalCount > 0 && !isWell ? tone : ""}`}>
      <strong>{count(data[key].totalCount)}</strong> {label}
    </a>
  );
  return (
    <>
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
        {stat("retrying", "Retrying")}
        {stat("late", "Waiting")}
        {stat("running", "Running")}
      </div>
      {/* While all is well, a later success has made up for each of these. */}
      {failed.totalCount > 0 && !isWell && (
        <Card title="Failed" actions={seeAll("failed")}>
          <EventTable label="Failed events" events={failed.nodes} />
        </Card>
      )}
      {retrying.totalCount > 0 && (
        <Card title="Waiting for a retry" actions={seeAll("retrying")}>
          <EventTable label="Retrying events" events={retrying.nodes} />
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
    </>
  );
}
