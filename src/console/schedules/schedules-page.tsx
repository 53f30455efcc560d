import type { VNode } from "preact";
import type { Health } from "../../client/index.js";
import { ScheduleListDocument, type ScheduleListQuery } from "../generated/graphql.js";
import { href, oneOf, setParams } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count, HEALTHS, STATES } from "../lib/words.js";
import { Picker, Search, WriteLink } from "../ui/controls.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { type Column, Pager, Table, useCursor } from "../ui/table.js";
import { Badge, Time } from "../ui/values.js";
import { PauseAll, ResumeAll } from "./bulk-actions.js";
import { Reason, RunStrip, StateBadges } from "./health.js";

type Row = ScheduleListQuery["schedules"]["nodes"][number];

const HEALTH_CHOICES = { UNHEALTHY: "Not healthy", ...HEALTHS };
const UNHEALTHY: Health[] = ["FAILING", "OVERDUE", "STALLED"];

const COLUMNS: Column<Row>[] = [
  {
    title: "Name",
    kind: "lead",
    cell: (schedule) => (
      <>
        <a href={href(["schedules", schedule.name])}>{schedule.name}</a>
        <p class="hint">{schedule.inWords}</p>
        <Reason schedule={schedule} />
      </>
    ),
  },
  { title: "State", cell: (schedule) => <StateBadges schedule={schedule} /> },
  {
    title: "Last result",
    cell: ({ lastEvent: last }) =>
      last && (
        <a href={href(["events", last.id])}>
          <Badge of={last.status} />
          <p class="hint">
            <Time at={last.finishedAt ?? last.scheduled} />
          </p>
        </a>
      ),
  },
  {
    title: "Recent runs",
    cell: ({ events: { nodes } }) => nodes.length > 0 && <RunStrip newestFirst={nodes} />,
  },
  { title: "Next", cell: (schedule) => <Time at={schedule.next} weekday /> },
  ...(
    [
      ["On time", "onTime"],
      ["Replayed", "replayed"],
      ["Skipped", "skipped"],
    ] as const
  ).map(([title, key]) => ({
    title,
    kind: "number" as const,
    cell: ({ tally }: Row) => (
      <span class={tally[key] === 0 ? "muted" : undefined}>{count(tally[key])}</span>
    ),
  })),
];

export function ScheduleTable({ rows }: { rows: Row[] }): VNode {
  return <Table label="Schedules" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />;
}

export function SchedulesPage({ params }: { params: URLSearchParams }): VNode {
  const health = oneOf(HEALTH_CHOICES, params.get("health"));
  const where = {
    state: oneOf(STATES, params.get("state")),
    prefix: params.get("prefix")?.trim() || undefined,
    search: params.get("search")?.trim() || undefined,
    health: health === "UNHEALTHY" ? UNHEALTHY : health,
  };
  const cursor = useCursor("schedules", where);
  const variables = { ...where, after: cursor.after };
  const query = useQuery((client) => client.request(ScheduleListDocument, variables), variables);
  const controls = (
    <>
      <Search by="prefix" params={params} />
      <Search by="search" params={params} />
      <Picker
        label="State"
        value={where.state}
        options={{ "": "Any state", ...STATES }}
        onPick={(value) => setParams({ state: value })}
      />
      <Picker
        label="Health"
        value={health}
        options={{ "": "Any health", ...HEALTH_CHOICES }}
        onPick={(value) => setParams({ health: value })}
      />
    </>
  );
  return (
    <Page
      title="Schedules"
      lead="Recurring work, with every trigger accounted for."
      actions={
        <>
          <PauseAll prefix={where.prefix ?? ""} />
          <ResumeAll prefix={where.prefix ?? ""} />
          <WriteLink primary href={href(["new-schedule"])}>
            New schedule
          </WriteLink>
        </>
      }
    >
      <Card actions={controls}>
        <Await query={query}>
          {({ schedules: page }) => (
            <>
              {page.nodes.length > 0 ? (
                <ScheduleTable rows={page.nodes} />
              ) : Object.values(where).some(Boolean) ? (
                <Empty title="No schedule matches">
                  {where.prefix && <p>In “Name starts with”, case counts.</p>}
                </Empty>
              ) : (
                <NoSchedules />
              )}
              <Pager cursor={cursor} of={page} />
            </>
          )}
        </Await>
      </Card>
    </Page>
  );
}

export function NoSchedules(): VNode {
  return (
    <Empty title="No schedules yet">
      <p>
        A schedule says when work is due, what to run, and what becomes of the triggers that a pause
        or an outage misses. Duly then records each one as on time, replayed or skipped.
      </p>
      <WriteLink primary href={href(["new-schedule"])}>
        Create a schedule
      </WriteLink>
      <p>Or declare it in code, at every start:</p>
      <pre tabIndex={0}>{`await client.saveSchedule({
  input: {
    name: "invoices",
    cadence: { every: "10m" },
    catchUp: "REPLAY",
  },
});`}</pre>
    </Empty>
  );
}
