import type { VNode } from "preact";
import type { Snapshot } from "../../client/index.js";
import {
  SnapshotDiffDocument,
  SnapshotPageDocument,
  SnapshotSummaryDocument,
  SnapshotTotalsDocument,
} from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { timeText, toWallTime } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Time, Warnings, WindowText } from "../ui/values.js";
import { DiffCard, useDiffCursors } from "./diff-card.js";
import { DownloadButton, RecordCount, RecordsCard } from "./records.js";
import { SummaryCard } from "./summary-card.js";
import { conditionsText, type SummaryDefinition } from "./words.js";

export function SnapshotPage({ id }: { id: string }): VNode {
  const query = useQuery((client) => client.request(SnapshotSummaryDocument, { id }), id, "slow");
  return (
    <Await query={query}>
      {({ snapshot }) =>
        snapshot ? <SnapshotView snapshot={snapshot} /> : <NotFound noun="snapshot" />
      }
    </Await>
  );
}

function SnapshotView({ snapshot }: { snapshot: Snapshot }): VNode {
  const {
    id,
    filter,
    previous,
    window: { from, to, timeZone },
  } = snapshot;
  const cursors = useDiffCursors(id);
  const actions = (
    <>
      <a class="button" href={href(["filters", filter.name], { since: id })}>
        Compare with live
      </a>
      <DownloadSnapshot snapshot={snapshot} />
      <DialogButton label="Delete…" title="Delete this snapshot?">
        <Form
          danger
          label="Delete"
          submit={(_, client) => client.deleteSnapshot({ id })}
          done={() => "Deleted the snapshot."}
          next={() => href(["filters", filter.name])}
        >
          <p>This cannot be undone: the records as they were then cannot be frozen again.</p>
        </Form>
      </DialogButton>
    </>
  );
  return (
    <Page
      title={`Snapshot of ${timeText(from, timeZone)} until ${timeText(to, timeZone)}`}
      parent={{ label: filter.name, href: href(["filters", filter.name]) }}
      lead="Frozen: nothing that happens later changes it."
      actions={actions}
    >
      <Card>
        <SnapshotFacts snapshot={snapshot} />
      </Card>
      <SnapshotTotals snapshot={snapshot} definition={snapshot.definition.summary} />
      {previous && (
        <DiffCard
          title="Against the snapshot before"
          inputs={[id, previous.id]}
          cursors={cursors}
          load={async (client, after) =>
            (await client.request(SnapshotDiffDocument, { id, since: previous.id, ...after }))
              .snapshot?.diff
          }
        />
      )}
      <RecordsCard
        title="Frozen records"
        inputs={id}
        load={async (client, page) =>
          (await client.request(SnapshotPageDocument, { id, ...page })).snapshot?.records
        }
      />
    </Page>
  );
}

export function SnapshotFacts({ snapshot }: { snapshot: Snapshot }): VNode {
  return (
    <>
      <RecordCount of={snapshot} />
      <Facts of={{ Window: <WindowText window={snapshot.window} /> }} />
      <Facts
        of={{
          Taken: <Time at={snapshot.takenAt} relative />,
          "Data last written": <Time at={snapshot.dataChangedAt} />,
          "Data as of": snapshot.dataAt !== snapshot.takenAt && <Time at={snapshot.dataAt} />,
          Conditions: conditionsText(snapshot.definition) || null,
        }}
      />
      <Warnings of={snapshot} />
    </>
  );
}

interface TotalsProps {
  snapshot: Snapshot;
  definition: SummaryDefinition | null;
}

export function SnapshotTotals({ snapshot, definition }: TotalsProps): VNode {
  const { id } = snapshot;
  return (
    <SummaryCard
      frozen
      title="Snapshot totals"
      fileName={fileNameOf(snapshot)}
      definition={definition}
      window={snapshot.window}
      decimalMark={snapshot.definition.decimalMark}
      inputs={id}
      load={async (client, of) => {
        const found = (await client.request(SnapshotTotalsDocument, { id, of })).snapshot;
        if (!found) throw new Error("That snapshot no longer exists.");
        return found.summary;
      }}
    />
  );
}

export function DownloadSnapshot({ snapshot }: { snapshot: Snapshot }): VNode {
  return (
    <DownloadButton
      name={fileNameOf(snapshot)}
      decimalMark={snapshot.definition.decimalMark}
      records={(client, page) => client.iterate.snapshotRecords({ id: snapshot.id, ...page })}
    />
  );
}

function fileNameOf({ filter, window }: Snapshot): string {
  // Such as 2026-03-10 at midnight, and 2026-03-10T093000 otherwise: a file's name has no colons.
  const [from, to] = [window.from, window.to].map((edge) =>
    toWallTime(edge, window.timeZone).replace("T00:00:00", "").replaceAll(":", ""),
  );
  return `${filter.name}-${from}-until-${to}`;
}
