import type { VNode } from "preact";
import type { Group } from "../../client/index.js";
import { checkUnchanged, SAVED } from "../lib/definitions.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { flatten, text, whole } from "../lib/values.js";
import { count } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { NameField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";

export function GroupsPage(): VNode {
  const cursor = useCursor("groups");
  const variables = { first: 30, after: cursor.after };
  const query = useQuery((client) => client.groups(variables), variables);
  return (
    <Page
      title="Groups"
      lead="Limits that schedules share, on all servers together."
      actions={<SaveGroup />}
    >
      <Card>
        <Await query={query}>
          {(page) => (
            <>
              {page.nodes.length > 0 ? (
                <GroupTable groups={page.nodes} />
              ) : (
                <Empty title="No groups yet">
                  <p>
                    Use one for a provider’s rate limit, or for jobs that must not run side by side.
                    A schedule joins it in its editor.
                  </p>
                </Empty>
              )}
              <Pager cursor={cursor} of={page} />
            </>
          )}
        </Await>
      </Card>
    </Page>
  );
}

export function limitsInWords({ concurrency, rate, per }: Group): string {
  return [concurrency && `${count(concurrency)} at once`, rate && `${count(rate)} per ${per}`]
    .filter(Boolean)
    .join(", ");
}

function GroupTable({ groups }: { groups: Group[] }): VNode {
  return (
    <Table
      label="Groups"
      rows={groups}
      rowKey={({ id }) => id}
      columns={[
        {
          title: "Name",
          kind: "lead",
          cell: ({ name }) => <a href={href(["groups", name])}>{name}</a>,
        },
        { title: "Limits", cell: limitsInWords },
        { title: "Running", kind: "number", cell: ({ running }) => count(running) },
        { title: "Waiting", kind: "number", cell: ({ waiting }) => count(waiting) },
        {
          title: "Actions",
          kind: "actions",
          cell: (group) => (
            <>
              <SaveGroup group={group} /> <DeleteGroup name={group.name} />
            </>
          ),
        },
      ]}
    />
  );
}

function definitionOf({ name, concurrency, rate, per }: Group): object {
  return { name, concurrency, rate, per };
}

export function SaveGroup({ group }: { group?: Group }): VNode {
  const saved = group && definitionOf(group);
  return (
    <DialogButton
      primary={!group}
      label={group ? "Edit…" : "New group…"}
      title={group ? `Edit ${group.name}` : "New group"}
    >
      <Form
        label="Save group"
        initial={saved && { ...flatten(saved), [SAVED]: JSON.stringify(saved) }}
        submit={async (values, client) => {
          const input = {
            name: group?.name ?? text(values, "name") ?? "",
            concurrency: whole(values, "concurrency"),
            rate: whole(values, "rate"),
            per: text(values, "per"),
          };
          const stored = await client.group({ name: input.name });
          checkUnchanged("group", values, stored ? definitionOf(stored) : undefined);
          return client.saveGroup({ input });
        }}
        done={() => "Saved."}
      >
        <NameField />
        <TextField name="concurrency" label="Concurrency" hint="The most attempts at once." />
        <div class="fields">
          <TextField name="rate" label="Rate" hint="The most starts, spread evenly." />
          <TextField name="per" label="Per" hint="Such as 1s or 1m." />
        </div>
      </Form>
    </DialogButton>
  );
}

function DeleteGroup({ name }: { name: string }): VNode {
  return (
    <DialogButton label="Delete…" title={`Delete ${name}?`}>
      <Form
        danger
        label="Delete"
        submit={(_, client) => client.deleteGroup({ name })}
        done={() => `Deleted ${name}.`}
      >
        <p>A group can be deleted once no schedule names it.</p>
      </Form>
    </DialogButton>
  );
}
