import type { VNode } from "preact";
import { CollectionPageDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { plural } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, NotFound, Page } from "../ui/page.js";
import { Time } from "../ui/values.js";
import { DownloadButton, RecordsCard } from "./records.js";
import { UploadButton } from "./upload-dialog.js";

export function CollectionPage({ name }: { name: string }): VNode {
  const query = useQuery((client) => client.collection({ name }), name, "slow");
  const actions = (
    <>
      <WriteLink primary href={href(["new-filter"], { collection: name })}>
        New filter
      </WriteLink>
      <UploadButton collection={name} />
      <DownloadButton
        name={name}
        records={(client, page) => client.iterate.collectionRecords({ name, ...page })}
      />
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
              </>
            }
            actions={actions}
          >
            <RecordsCard
              title="Records"
              inputs={name}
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
