import type { VNode } from "preact";
import type { Collection } from "../../client/index.js";
import { CollectionPageDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { useSession } from "../lib/session.js";
import { text } from "../lib/values.js";
import { plural } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await, NotFound, Page } from "../ui/page.js";
import { Time } from "../ui/values.js";
import { DownloadButton, RecordsCard } from "./records.js";
import { UploadButton } from "./upload-dialog.js";

export function CollectionPage({ name }: { name: string }): VNode {
  const query = useQuery((client) => client.collection({ name }), name, "slow");
  const { canWrite } = useSession();
  const actions = (
    <>
      <WriteLink primary href={href(["new-filter"], { collection: name })}>
        New filter
      </WriteLink>
      <UploadButton collection={name} />
      <DownloadButton
        name={name}
        records={(client, page) =>
          client.iterate.collectionRecords({ name, sameVersion: true, ...page })
        }
      />
      {query.data && <HistoryButton collection={query.data} />}
      <DialogButton label="Delete…" title={`Delete ${name}?`}>
        <Form
          danger
          label="Delete"
          submit={(_, client) => client.deleteCollection({ name })}
          done={() => `Deleted ${name}.`}
          next={() => href(["filters"])}
        >
          <p>All its records go with it. This cannot be undone.</p>
        </Form>
      </DialogButton>
    </>
  );
  return (
    <Await query={query}>
      {(collection) =>
        collection ? (
          <Page
            title={name}
            parent={{ label: "Filters", href: href(["filters"]) }}
            lead={
              <>
                {plural(collection.count, "record")} · last changed{" "}
                <Time at={collection.changedAt} />
                {collection.keepHistory && ` · keeps ${collection.keepHistory} of history`}
              </>
            }
            actions={actions}
          >
            <RecordsCard
              title="Records"
              inputs={name}
              actions={
                canWrite ? ({ key }) => <DeleteRecord collection={name} id={key} /> : undefined
              }
              load={async (client, page) =>
                (await client.request(CollectionPageDocument, { name, ...page })).collection
                  ?.records
              }
            />
          </Page>
        ) : (
          <NotFound noun="collection" />
        )
      }
    </Await>
  );
}

function HistoryButton({ collection: { name, keepHistory } }: { collection: Collection }): VNode {
  return (
    <DialogButton label="History…" title={`History of ${name}`}>
      <Form
        label="Save"
        initial={{ keepHistory: keepHistory ?? "" }}
        submit={(values, client) =>
          client.saveCollection({ name, keepHistory: text(values, "keepHistory") ?? null })
        }
        done={() => "Saved."}
      >
        <TextField
          name="keepHistory"
          label="Keep history for"
          hint="Such as 90d, counted from now on. A filter can then read the records as they were. Shortening or emptying it drops the older history, unless a schedule needs it."
        />
      </Form>
    </DialogButton>
  );
}

function DeleteRecord({ collection, id }: { collection: string; id: string }): VNode {
  return (
    <DialogButton label="Delete…" title="Delete this record?">
      <Form
        danger
        label="Delete"
        submit={(_, client) => client.deleteRecords({ collection, keys: [id] })}
        done={({ deleted }) => (deleted > 0 ? "Deleted the record." : "It was already gone.")}
      >
        <p>
          <code>{id}</code> leaves {collection}, until a file brings it again. Snapshots keep it.
        </p>
      </Form>
    </DialogButton>
  );
}
