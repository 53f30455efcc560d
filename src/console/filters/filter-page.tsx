import { Fragment, type Ref, type VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Filter, Snapshot } from "../../client/index.js";
import type { DecimalMark } from "../../records/numbers.js";
import {
  FilterPageDocument,
  FilterSchedulesDocument,
  LiveDiffDocument,
  LivePageDocument,
  type LivePageQuery,
  LiveTotalsDocument,
  SnapshotSummaryDocument,
} from "../generated/graphql.js";
import { href, setParams, useHistoryState } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, readInstant, timeText, toWallTime } from "../lib/time.js";
import { type Loaded, useQuery } from "../lib/use-query.js";
import { count, plural } from "../lib/words.js";
import { FieldError } from "../lib/values.js";
import { ActionButton, WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Facts, NotFound, Page } from "../ui/page.js";
import { useCursor } from "../ui/table.js";
import { HeldNotice, Warnings, WindowText } from "../ui/values.js";
import { FilterDefinition } from "./definition.js";
import { DiffCard, useDiffCursors } from "./diff-card.js";
import { DownloadButton, RecordCount, RecordList, RECORDS_PER_PAGE } from "./records.js";
import { Snapshots } from "./snapshot-list.js";
import { DownloadSnapshot, SnapshotFacts, SnapshotTotals } from "./snapshot-page.js";
import { SummaryCard } from "./summary-card.js";
import { UploadButton } from "./upload-dialog.js";

const AS_OF_UNFINISHED = new FieldError(
  "at",
  "“As of” is only partly filled in. Give it a date and a time, or clear it to take now.",
).asHeld();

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
            dataAt={at !== "now" && params.get("data") === "then" ? at : null}
            since={params.get("since") ?? filter.snapshots.nodes[0]?.id}
          />
        ) : (
          <NotFound noun="filter" />
        )
      }
    </Await>
  );
}

interface FilterViewProps {
  filter: Filter;
  at: string;
  dataAt: string | null;
  since: string | undefined;
}

function FilterView({ filter, at, dataAt, since }: FilterViewProps): VNode {
  const { name, savedAt } = filter;
  const { zone } = useSession();
  const recordCursor = useCursor("records", [at, dataAt, savedAt]);
  const diffCursors = useDiffCursors([at, dataAt, savedAt, since]);
  const cursors = [recordCursor, ...Object.values(diffCursors)];

  // A list's later pages stay in the window of its first, so the whole page stays there with them.
  const [firstPageAt, setFirstPageAt] = useHistoryState<string>("anchor");
  const isPaging = cursors.some(({ page }) => page > 1);
  const shownAt = isPaging ? (firstPageAt ?? at) : at;
  const variables = {
    name,
    at: shownAt,
    dataAt,
    first: RECORDS_PER_PAGE,
    after: recordCursor.after,
  };
  const live = useQuery(
    async (client) => (await client.request(LivePageDocument, variables)).runFilter,
    [variables, savedAt],
    "slow",
  );
  const run = live.data?.__typename === "LiveRun" ? live.data : null;
  const frozen = useQuery(
    async (client) =>
      since ? (await client.request(SnapshotSummaryDocument, { id: since })).snapshot : null,
    since ?? null,
    "slow",
  );
  useLayoutEffect(() => {
    if (run && !isPaging) setFirstPageAt(run.window.anchor);
  }, [run?.window.anchor, isPaging]);

  // A browser gives a partly typed time the same empty value as no time, which means now.
  const asOf = useRef<HTMLInputElement>(null);
  const actions = (
    <>
      <ActionButton
        primary
        run={async (client) =>
          asOf.current?.validity.badInput
            ? AS_OF_UNFINISHED
            : client.takeSnapshot({ filter: name, at: shownAt, dataAt })
        }
        done={(snapshot) => {
          setParams({ since: null });
          const when = at === "now" ? "" : `, as of ${timeText(snapshot.window.anchor, zone)}`;
          return `Froze ${plural(snapshot.count, "record")}${when}.`;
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
      lead={
        <>
          {filter.inWords}
          <br />
          <Links filter={filter} />
        </>
      }
      actions={actions}
    >
      {shownAt !== at && at === "now" && (
        <p class="notice info row">
          The window stays as it was while you page through it.
          <button type="button" onClick={() => cursors.forEach((cursor) => cursor.reset())}>
            Back to now
          </button>
        </p>
      )}
      <div class="pair">
        <Live
          name={name}
          decimalMark={filter.definition.decimalMark}
          at={at}
          dataAt={dataAt}
          query={live}
          asOf={asOf}
        />
        {since ? (
          <Frozen query={frozen} />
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
      <div class="pair">
        {run && (
          <SummaryCard
            title="Live totals"
            fileName={name}
            definition={filter.definition.summary}
            window={run.window}
            decimalMark={filter.definition.decimalMark}
            inputs={[savedAt, dataAt]}
            load={async (client, of) => {
              const asked = { name, at: run.window.anchor, dataAt, of };
              const { runFilter } = await client.request(LiveTotalsDocument, asked);
              return runFilter.__typename === "Held" ? runFilter : runFilter.summary;
            }}
          />
        )}
        {frozen.data && (
          <SnapshotTotals snapshot={frozen.data} definition={filter.definition.summary} />
        )}
      </div>
      {since && run && (
        <DiffCard
          title="Live, against the snapshot"
          inputs={[name, run.window.from, run.window.to, dataAt, savedAt, since]}
          cursors={diffCursors}
          load={async (client, after) => {
            const asked = { name, at: run.window.anchor, dataAt, since, ...after };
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
      <Card title="Definition">
        <FilterDefinition of={filter.definition} />
      </Card>
    </Page>
  );
}

interface LiveProps {
  decimalMark: DecimalMark | null;
  name: string;
  at: string;
  dataAt: string | null;
  query: Loaded<LivePageQuery["runFilter"]>;
  asOf: Ref<HTMLInputElement>;
}

function Live({ name, decimalMark, at, dataAt, query, asOf }: LiveProps): VNode {
  const { zone } = useSession();
  const anchor = query.data?.__typename === "LiveRun" ? query.data.window.anchor : at;
  return (
    <Card
      title="Live"
      actions={
        <DownloadButton
          name={name}
          decimalMark={decimalMark}
          records={(client, page) =>
            client.iterate.liveRecords({ name, at: anchor, dataAt, sameVersion: true, ...page })
          }
        />
      }
    >
      <Await query={query}>
        {(run) =>
          run.__typename === "Held" ? (
            <HeldNotice held={run} />
          ) : (
            <>
              <RecordCount of={run} />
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
          ref={asOf}
          type="datetime-local"
          max="9999-01-01T00:00"
          defaultValue={at === "now" ? "" : toWallTime(at, zone).slice(0, 16)}
          onChange={(event) => setParams({ at: fromWallTime(event.currentTarget.value, zone) })}
        />
      </label>
      {at !== "now" && (
        <label class="row">
          <input
            type="checkbox"
            checked={dataAt !== null}
            onChange={(event) => setParams({ data: event.currentTarget.checked ? "then" : null })}
          />
          With the records as they were then
        </label>
      )}
    </Card>
  );
}

function Frozen({ query }: { query: Loaded<Snapshot | null> }): VNode {
  const shown = query.data;
  return (
    <Card
      title="Snapshot"
      actions={
        shown && (
          <>
            <a href={href(["snapshots", shown.id])}>Open</a>
            <DownloadSnapshot snapshot={shown} />
          </>
        )
      }
    >
      <Await query={query}>
        {(snapshot) =>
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

/** Its collection, and the schedules that take its snapshots. */
function Links({ filter: { name, definition } }: { filter: Filter }): VNode {
  const query = useQuery(
    (client) => client.request(FilterSchedulesDocument, { name }),
    name,
    "slow",
  );
  const { nodes = [], totalCount = 0 } = query.data?.schedules ?? {};
  return (
    <>
      Reads <a href={href(["collections", definition.collection])}>{definition.collection}</a>.{" "}
      {query.data &&
        (totalCount > 0 ? "Its snapshots are taken by " : "No schedule takes its snapshots")}
      {nodes.map((schedule, index) => (
        <Fragment key={schedule.name}>
          {index > 0 && ", "}
          <a href={href(["schedules", schedule.name])}>{schedule.name}</a>
        </Fragment>
      ))}
      {totalCount > nodes.length && ` and ${count(totalCount - nodes.length)} more`}
      {query.data && "."}
    </>
  );
}
