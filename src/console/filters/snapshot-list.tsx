import type { VNode } from "preact";
import { SnapshotListDocument } from "../generated/graphql.js";
import { href, setParams } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { Await, Card } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Time, WindowText } from "../ui/values.js";

export function Snapshots({ name, since }: { name: string; since: string }): VNode {
  const cursor = useCursor("snapshots");
  const variables = { name, first: 10, after: cursor.after };
  const query = useQuery((client) => client.request(SnapshotListDocument, variables), variables);
  return (
    <Card title="All snapshots">
      <Await query={query}>
        {({ filter }) =>
          filter && (
            <>
              <Table
                label="Snapshots"
                rows={filter.snapshots.nodes}
                rowKey={(snapshot) => snapshot.id}
                columns={[
                  {
                    title: "Window",
                    kind: "lead",
                    cell: ({ id, window }) => (
                      <a href={href(["snapshots", id])}>
                        <WindowText window={window} />
                      </a>
                    ),
                  },
                  { title: "Taken", cell: (snapshot) => <Time at={snapshot.takenAt} /> },
                  { title: "Records", kind: "number", cell: (snapshot) => count(snapshot.count) },
                  {
                    title: "Compare",
                    kind: "actions",
                    cell: ({ id }) =>
                      id === since ? (
                        <span class="badge info">Compared</span>
                      ) : (
                        <button
                          type="button"
                          onClick={() => {
                            setParams({ since: id });
                            scrollTo(0, 0);
                          }}
                        >
                          Compare
                        </button>
                      ),
                  },
                ]}
              />
              <Pager cursor={cursor} of={filter.snapshots} />
            </>
          )
        }
      </Await>
    </Card>
  );
}
