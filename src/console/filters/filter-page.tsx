import type { VNode } from "preact";
import type { Filter } from "../../client/index.js";
import {
  FilterPageDocument,
  LiveDiffDocument,
  LivePageDocument,
  LiveSummaryDocument,
  SnapshotListDocument,
  SnapshotSummaryDocument,
} from "../generated/graphql.js";
import { go, href, setParams } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, readInstant, toWallTime } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { ActionButton, WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Facts, NotFound, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { HeldNotice, Time, WindowText } from "../ui/values.js";
import { DiffCard } from "./diff-card.js";
import { DownloadButton, RecordsCard } from "./records.js";
import { DownloadSnapshot, SnapshotFacts } from "./snapshot-page.js";
import { UploadButton } from "./upload-dialog.js";

export function FilterPage({ name, params }: { name: string; params: URLSearchParams }): VNode {
  const query = useQuery((client) => client.request(FilterPageDocument, { name }), name);
  const at = readInstant(params.get("at")) ?? "now";
  return (
    <Await query={query}>
      {({ filter }) =>
        filter ? (
          <FilterView
            filter={filter}
            at={at}
            since={params.get("since") ?? filter.snapshots.nodes[0]?.id}
          />
        ) : (
          <NotFound noun="filter" />
        )
      }
    </Await>
  );
}

function FilterView({
  filter,
  at,
  since,
}: {
  filter: Filter;
  at: string;
  since: string | undefined;
}): VNode {
  const { name } = filter;
  const actions = (
    <>
      <ActionButton
        primary
        run={(client) => client.takeSnapshot({ filter: name, at })}
        done={(snapshot) => {
          setParams({ since: null });
          return `Froze ${plural(snapshot.count, "record")}.`;
        }}
      >
        Take a snapshot
      </ActionButton>
      <UploadButton collection={filter.definition.collection} />
      <WriteLink href={href(["filters", name, "edit"])}>Edit</WriteLink>
      <DialogButton label="Delete…" title={`Delete ${name}?`}>
        <Form
          danger
          label="Delete"
          submit={(_, client) => client.deleteFilter({ name })}
          done={() => {
            go(["filters"]);
            return `Deleted ${name}.`;
          }}
        >
          <p>Its collection and records stay.</p>
        </Form>
      </DialogButton>
    </>
  );
  return (
    <Page
      title={name}
      parent={{ label: "Filters", href: href(["filters"]) }}
      lead={filter.inWords}
      actions={actions}
    >
      <div class="pair">
        <Live name={name} at={at} />
        {since ? (
          <Frozen id={since} />
        ) : (
          <Card title="Snapshot">
            <Empty title="No snapshot yet">
              <p>
                Take one to freeze today’s result. This page then shows what has entered and left
                since.
              </p>
            </Empty>
          </Card>
        )}
      </div>
      {since && (
        <DiffCard
          title="Live, against the snapshot"
          inputs={[name, at, since]}
          load={async (client, cursors) => {
            const { runFilter: run } = await client.request(LiveDiffDocument, {
              name,
              at,
              since,
              ...cursors,
            });
            return run.__typename === "Held" ? run : run.diff;
          }}
        />
      )}
      <RecordsCard
        title="Live records"
        inputs={[name, at]}
        load={async (client, page) => {
          const { runFilter: run } = await client.request(LivePageDocument, { name, at, ...page });
          return run.__typename === "LiveRun" ? run.records : null;
        }}
      />
      {since && <Snapshots name={name} since={since} />}
    </Page>
  );
}

function Live({ name, at }: { name: string; at: string }): VNode {
  const { zone } = useSession();
  const query = useQuery(
    (client) => client.request(LiveSummaryDocument, { name, at }),
    [name, at],
    "slow",
  );
  return (
    <Card
      title="Live"
      actions={
        <DownloadButton
          name={name}
          records={(client, page) => client.iterate.liveRecords({ name, at, ...page })}
        />
      }
    >
      <Await query={query}>
        {({ runFilter: run }) =>
          run.__typename === "Held" ? (
            <HeldNotice held={run} />
          ) : (
            <>
              <p class="figures">
                <strong>{count(run.count)}</strong> {run.count === 1 ? "record" : "records"}
              </p>
              <Facts of={{ Window: <WindowText window={run.window} /> }} />
            </>
          )
        }
      </Await>
      <label class="row">
        <span class="hint">As of ({zone}; empty is now)</span>
        <input
          key={zone}
          type="datetime-local"
          max="9999-01-01T00:00"
          defaultValue={at === "now" ? "" : toWallTime(at, zone).slice(0, 16)}
          onChange={(event) => setParams({ at: fromWallTime(event.currentTarget.value, zone) })}
        />
      </label>
    </Card>
  );
}

function Frozen({ id }: { id: string }): VNode {
  const query = useQuery((client) => client.request(SnapshotSummaryDocument, { id }), id, "slow");
  const shown = query.data?.snapshot;
  return (
    <Card
      title="Snapshot"
      actions={
        shown && (
          <>
            <a href={href(["snapshots", id])}>Open</a>
            <DownloadSnapshot snapshot={shown} />
          </>
        )
      }
    >
      <Await query={query}>
        {({ snapshot }) =>
          snapshot ? (
            <SnapshotFacts snapshot={snapshot} />
          ) : (
            <Empty title="That snapshot no longer exists" />
          )
        }
      </Await>
    </Card>
  );
}

function Snapshots({ name, since }: { name: string; since: string }): VNode {
  const cursor = useCursor();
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
                    title: "Taken",
                    kind: "lead",
                    cell: ({ id, takenAt }) => (
                      <a href={href(["snapshots", id])}>
                        <Time at={takenAt} />
                      </a>
                    ),
                  },
                  { title: "Window", cell: (snapshot) => <WindowText window={snapshot.window} /> },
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
