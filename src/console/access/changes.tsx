import type { VNode } from "preact";
import { changeInLines } from "../../base/change-words.js";
import type { Change } from "../../client/index.js";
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
    (client) => client.changes(variables),
    variables,
    schedule ? "live" : "slow",
  );
  return (
    <Card title={schedule && "Changes"}>
      <Await query={query}>
        {(page) => (
          <>
            {page.nodes.length > 0 ? (
              <Table
                label="Changes"
                rows={page.nodes}
                rowKey={(change) => String(page.nodes.indexOf(change))}
                columns={[
                  { title: "When", kind: "lead", cell: ({ at }) => <Time at={at} /> },
                  { title: "By", cell: ({ actor }) => actor },
                  !schedule && {
                    title: "To",
                    cell: ({ kind, subject }) => `${enumText(kind)} ${subject}`,
                  },
                  { title: "Operation", cell: ({ operation }) => <code>{operation}</code> },
                  { title: "What", cell: (change) => <WhatChanged change={change} /> },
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
