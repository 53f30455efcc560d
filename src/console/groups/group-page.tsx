// One group: its limits, the events that wait for their turn, and its schedules.
import type { VNode } from "preact";
import { EventTable } from "../events/event-table.js";
import { ScheduleListDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { ScheduleTable } from "../schedules/schedules-page.js";
import { Await, Card, Empty, NotFound, Page } from "../ui/page.js";
import { Pager, useCursor } from "../ui/table.js";
import { limitsInWords, SaveGroup } from "./groups-page.js";

export function GroupPage({ name }: { name: string }): VNode {
  const cursor = useCursor("members");
  const variables = { group: name, after: cursor.after };
  const query = useQuery(
    (client) =>
      Promise.all([client.group({ name }), client.request(ScheduleListDocument, variables)]),
    variables,
  );
  return (
    <Await query={query}>
      {([group, { schedules }]) =>
        // A tenant's schedules may be in a group that it cannot see.
        !group && schedules.totalCount === 0 ? (
          <NotFound noun="group" />
        ) : (
          <Page
            title={name}
            parent={{ label: "Groups", href: href(["groups"]) }}
            lead={
              group
                ? `${limitsInWords(group)} · ${count(group.running)} running, ${count(group.waiting)} waiting`
                : "The operator sets this group’s limits."
            }
            actions={group && <SaveGroup group={group} />}
          >
            <Waiting group={name} />
            <Card title="Schedules">
              {schedules.nodes.length > 0 ? (
                <ScheduleTable rows={schedules.nodes} />
              ) : (
                <Empty title="No schedule is in this group" />
              )}
              <Pager cursor={cursor} of={schedules} />
            </Card>
          </Page>
        )
      }
    </Await>
  );
}

function Waiting({ group }: { group: string }): VNode {
  const cursor = useCursor("waiting");
  const where = { group, status: ["PENDING" as const], upcoming: false };
  const variables = { where, first: 15, after: cursor.after };
  const query = useQuery((client) => client.events(variables), variables);
  return (
    <Card title="Waiting, oldest first">
      <Await query={query}>
        {(page) => (
          <>
            {page.nodes.length > 0 ? (
              <EventTable label="Waiting events" events={page.nodes} />
            ) : (
              <Empty title="Nothing waits" />
            )}
            <Pager cursor={cursor} of={page} />
          </>
        )}
      </Await>
    </Card>
  );
}
