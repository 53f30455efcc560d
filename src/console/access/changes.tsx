import type { VNode } from "preact";
import { changeInLines } from "../../base/change-words.js";
import type { Change } from "../../client/index.js";
import { ChangeListDocument } from "../generated/graphql.js";
import { useQuery } from "../lib/use-query.js";
import { enumText } from "../lib/words.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Json, Time } from "../ui/values.js";

export function ChangesPage(): VNode {
  return (
    <Page title="Changes" lead="Who changed what, newest first.">
      <ChangeList />
    </Page>
  );
}

/** Of one schedule, or of everything. */
export function ChangeList({ schedule }: { schedule?: string }): VNode {
  const cursor = useCursor("changes");
  const which = schedule ? ({ subject: schedule, kind: "SCHEDULE", first: 10 } as const) : {};
  const variables = { first: 30, ...which, after: cursor.after };
  const query = useQuery(
    (client) => client.request(ChangeListDocument, variables),
    variables,
    schedule ? "live" : "slow",
  );
  return (
    <Card title={schedule && "Changes"}>
      <Await query={query}>
        {({ changes: page }) => (
          <>
            {page.edges.length > 0 ? (
              <Table
                label="Changes"
                rows={page.edges.map((edge) => ({ ...edge.node, key: edge.cursor }))}
                rowKey={({ key }) => key}
                columns={[
                  { title: "When", kind: "lead", cell: ({ at }) => <Time at={at} /> },
                  { title: "By", kind: "name", cell: ({ actor }) => actor },
                  !schedule && {
                    title: "To",
                    kind: "name",
                    cell: ({ kind, subject }) => `${enumText(kind)} ${subject}`,
                  },
                  { title: "Operation", cell: ({ operation }) => <code>{operation}</code> },
                  {
                    title: "What",
                    kind: "name",
                    cell: (change) => <WhatChanged change={change} />,
                  },
                ]}
              />
            ) : (
              <Empty title="No changes on record" />
            )}
            <Pager cursor={cursor} of={page} />
          </>
        )}
      </Await>
    </Card>
  );
}

function WhatChanged({ change }: { change: Change }): VNode {
  const { before, after } = change;
  return (
    <details>
      <summary>{changeInLines(change).join("; ") || "Details"}</summary>
      <Json value={{ before, after }} />
    </details>
  );
}
