import type { VNode } from "preact";
import type { Snapshot } from "../../client/index.js";
import {
  SnapshotDiffDocument,
  SnapshotPageDocument,
  SnapshotSummaryDocument,
} from "../generated/graphql.js";
import { go, href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Time, WindowText } from "../ui/values.js";
import { DiffCard } from "./diff-card.js";
import { OPERATORS } from "./filter-editor.js";
import { DownloadButton, RecordsCard } from "./records.js";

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
  const { zone } = useSession();
  const { id, filter, previous } = snapshot;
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
          done={() => {
            go(["filters", filter.name]);
            return "Deleted the snapshot.";
          }}
        >
          <p>This cannot be undone: the records as they were then cannot be frozen again.</p>
        </Form>
      </DialogButton>
    </>
  );
  return (
    <Page
      title={`Snapshot of ${timeText(snapshot.takenAt, zone)}`}
      parent={{ label: filter.name, href: href(["filters", filter.name]) }}
      lead="Frozen: nothing that happens later changes it."
      actions={actions}
    >
      <Card>
        <SnapshotFacts snapshot={snapshot} />
      </Card>
      {previous && (
        <DiffCard
          title="Against the snapshot before"
          inputs={[id, previous.id]}
          load={async (client, cursors) =>
            (await client.request(SnapshotDiffDocument, { id, since: previous.id, ...cursors }))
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
  const conditions = snapshot.definition.where.map(
    ({ field, op, value }) => `${field} ${OPERATORS[op]} ${JSON.stringify(value)}`,
  );
  return (
    <>
      <p class="figures">
        <strong>{count(snapshot.count)}</strong> {snapshot.count === 1 ? "record" : "records"}
      </p>
      <Facts of={{ Window: <WindowText window={snapshot.window} /> }} />
      <Facts
        of={{
          Taken: <Time at={snapshot.takenAt} relative />,
          "Data last written": <Time at={snapshot.dataChangedAt} />,
          Conditions: conditions.join(", and ") || null,
        }}
      />
    </>
  );
}

export function DownloadSnapshot({
  snapshot: { id, filter, takenAt },
}: {
  snapshot: Snapshot;
}): VNode {
  return (
    <DownloadButton
      name={`${filter.name}-${takenAt.slice(0, 10)}`}
      records={(client, page) => client.iterate.snapshotRecords({ id, ...page })}
    />
  );
}
