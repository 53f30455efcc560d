import type { VNode } from "preact";
import { href, oneOf, setParams } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count, STATES } from "../lib/words.js";
import { Picker, Search, WriteLink } from "../ui/controls.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Badge, Sentence, Time } from "../ui/values.js";

export function SchedulesPage({ params }: { params: URLSearchParams }): VNode {
  const state = oneOf(STATES, params.get("state"));
  const prefix = params.get("prefix") || undefined;
  const cursor = useCursor("schedules", [state, prefix]);
  const variables = { state, prefix, first: 30, after: cursor.after };
  const query = useQuery((client) => client.schedules(variables), variables);
  const controls = (
    <>
      <Search value={prefix ?? ""} onSearch={(text) => setParams({ prefix: text })} />
      <Picker
        label="State"
        value={state}
        options={{ "": "Any state", ...STATES }}
        onPick={(value) => setParams({ state: value })}
      />
    </>
  );
  return (
    <Page
      title="Schedules"
      lead="Recurring work, with every trigger accounted for."
      actions={
        <WriteLink primary href={href(["new-schedule"])}>
          New schedule
        </WriteLink>
      }
    >
      <Card actions={controls}>
        <Await query={query}>
          {(page) => (
            <>
              {page.nodes.length > 0 ? (
                <Table
                  label="Schedules"
                  rows={page.nodes}
                  rowKey={(schedule) => schedule.id}
                  columns={[
                    {
                      title: "Name",
                      kind: "lead",
                      cell: ({ name }) => <a href={href(["schedules", name])}>{name}</a>,
                    },
                    { title: "State", cell: (schedule) => <Badge of={schedule.state} /> },
                    { title: "Cadence", cell: (schedule) => <Sentence text={schedule.inWords} /> },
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
                      cell: ({ tally }: (typeof page.nodes)[number]) => (
                        <span class={tally[key] === 0 ? "muted" : undefined}>
                          {count(tally[key])}
                        </span>
                      ),
                    })),
                  ]}
                />
              ) : (state ?? prefix) ? (
                <Empty title="No schedule matches">
                  <p>The search compares the start of a name, and case counts.</p>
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
