import type { VNode } from "preact";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Time } from "../ui/values.js";
import { UploadButton } from "./upload-dialog.js";

export function FiltersPage(): VNode {
  return (
    <Page
      title="Filters"
      lead="Relative windows over your records: live, or frozen as a snapshot."
      actions={
        <>
          <UploadButton />
          <WriteLink primary href={href(["new-filter"])}>
            New filter
          </WriteLink>
        </>
      }
    >
      <Filters />
      <Collections />
    </Page>
  );
}

function Filters(): VNode {
  const cursor = useCursor("filters");
  const variables = { first: 20, after: cursor.after };
  const query = useQuery((client) => client.filters(variables), variables, "slow");
  return (
    <Card title="Saved filters">
      <Await query={query}>
        {(page) => (
          <>
            {page.nodes.length > 0 ? (
              <Table
                label="Filters"
                rows={page.nodes}
                rowKey={(filter) => filter.id}
                columns={[
                  {
                    title: "Name",
                    kind: "lead",
                    cell: ({ name }) => <a href={href(["filters", name])}>{name}</a>,
                  },
                  { title: "Selects", cell: (filter) => filter.inWords },
                  {
                    title: "Collection",
                    cell: ({ definition: { collection } }) => (
                      <a href={href(["collections", collection])}>{collection}</a>
                    ),
                  },
                  { title: "Saved", cell: (filter) => <Time at={filter.savedAt} /> },
                ]}
              />
            ) : (
              <Empty title="No filters yet">
                <p>
                  A filter saves an expression such as “the last 7 days”, never its result. Each run
                  resolves it afresh, and a snapshot freezes one run for good.
                </p>
              </Empty>
            )}
            <Pager cursor={cursor} of={page} />
          </>
        )}
      </Await>
    </Card>
  );
}

function Collections(): VNode {
  const cursor = useCursor("collections");
  const variables = { first: 20, after: cursor.after };
  const query = useQuery((client) => client.collections(variables), variables, "slow");
  return (
    <Card title="Collections">
      <Await query={query}>
        {(page) => (
          <>
            {page.nodes.length > 0 ? (
              <Table
                label="Collections"
                rows={page.nodes}
                rowKey={(collection) => collection.id}
                columns={[
                  {
                    title: "Name",
                    kind: "lead",
                    cell: ({ name }) => <a href={href(["collections", name])}>{name}</a>,
                  },
                  {
                    title: "Last change",
                    cell: (collection) => <Time at={collection.changedAt} relative />,
                  },
                  {
                    title: "Records",
                    kind: "number",
                    cell: (collection) => count(collection.count),
                  },
                ]}
              />
            ) : (
              <Empty title="No records yet">
                <p>
                  Filters run over a collection of dated records. Start one by uploading a CSV, JSON
                  or .xlsx file, or from the command line:
                </p>
                <pre tabIndex={0}>duly import orders.csv --collection orders</pre>
              </Empty>
            )}
            <Pager cursor={cursor} of={page} />
          </>
        )}
      </Await>
    </Card>
  );
}
