import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Filter } from "../../client/index.js";
import {
  FilterPageDocument,
  LiveDiffDocument,
  LivePageDocument,
  type LivePageQuery,
  SnapshotListDocument,
  SnapshotSummaryDocument,
} from "../generated/graphql.js";
import { href, setParams, useHistoryState } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, readInstant, toWallTime } from "../lib/time.js";
import { type Loaded, useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { ActionButton, WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Facts, NotFound, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { HeldNotice, Time, Warnings, WindowText } from "../ui/values.js";
import { DiffCard, useDiffCursors } from "./diff-card.js";
import { DownloadButton, RecordList, RECORDS_PER_PAGE } from "./records.js";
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
  const { name, savedAt } = filter;
  const recordCursor = useCursor("records", [at, savedAt]);
  const diffCursors = useDiffCursors([at, savedAt, since]);
  const cursors = [recordCursor, ...Object.values(diffCursors)];

  // A list's later pages stay in the window of its first, so the whole page stays there with them.
  const [firstPageAt, setFirstPageAt] = useHistoryState<string>("anchor");
  const isPaging = cursors.some(({ page }) => page > 1);
  const shownAt = isPaging ? (firstPageAt ?? at) : at;
  const variables = { name, at: shownAt, first: RECORDS_PER_PAGE, after: recordCursor.after };
  const live = useQuery(
    async (client) => (await client.request(LivePageDocument, variables)).runFilter,
    [variables, savedAt],
    "slow",
  );
  const run = live.data?.__typename === "LiveRun" ? live.data : null;
  useLayoutEffect(() => {
    if (run && !isPaging) setFirstPageAt(run.window.anchor);
  }, [run?.window.anchor, isPaging]);

  const actions = (
    <>
      <ActionButton
        primary
        run={(client) => client.takeSnapshot({ filter: name, at: shownAt })}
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
          done={() => `Deleted ${name}.`}
          next={() => href(["filters"])}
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
      <Warnings of={filter} />
      {shownAt !== at && at === "now" && (
        <p class="notice info row">
          The window stays as it was while you page through it.
          <button type="button" onClick={() => cursors.forEach((cursor) => cursor.reset())}>
            Back to now
          </button>
        </p>
      )}
      <div class="pair">
        <Live name={name} at={at} query={live} />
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
      {since && run && (
        <DiffCard
          title="Live, against the snapshot"
          inputs={[name, run.window.from, run.window.to, savedAt, since]}
          cursors={diffCursors}
          load={async (client, after) => {
            const asked = { name, at: run.window.anchor, since, ...after };
            const { runFilter } = await client.request(LiveDiffDocument, asked);
            return runFilter.__typename === "Held" ? runFilter : runFilter.diff;
          }}
        />
      )}
      {run && (
        <Card title="Live records">
          <RecordList label="Live records" page={run.records} cursor={recordCursor} />
        </Card>
      )}
      {since && <Snapshots name={name} since={since} />}
    </Page>
  );
}

interface LiveProps {
  name: string;
  at: string;
  query: Loaded<LivePageQuery["runFilter"]>;
}

function Live({ name, at, query }: LiveProps): VNode {
  const { zone } = useSession();
  const anchor = query.data?.__typename === "LiveRun" ? query.data.window.anchor : at;
  return (
    <Card
      title="Live"
      actions={
        <DownloadButton
          name={name}
          records={(client, page) => client.iterate.liveRecords({ name, at: anchor, ...page })}
        />
      }
    >
      <Await query={query}>
        {(run) =>
          run.__typename === "Held" ? (
            <HeldNotice held={run} />
          ) : (
            <>
              <p class="figures">
                <strong>{count(run.count)}</strong> {run.count === 1 ? "record" : "records"}
              </p>
              <Facts of={{ Window: <WindowText window={run.window} /> }} />
              <Warnings of={run} />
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
