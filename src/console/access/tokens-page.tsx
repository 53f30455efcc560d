import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { limitsInWords } from "../../base/token-words.js";
import type { Access, Token } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, text, type Values, whole } from "../lib/values.js";
import { DialogButton } from "../ui/dialog.js";
import { InstantField, RadioField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Time } from "../ui/values.js";

const ACCESS: Record<Access, string> = { FULL: "Full", READ_ONLY: "Read-only" };

interface NewToken {
  name: string;
  secret: string;
}

export function TokensPage(): VNode {
  const cursor = useCursor("tokens");
  const variables = { first: 30, after: cursor.after };
  const query = useQuery((client) => client.tokens(variables), variables, "slow");
  const [created, setCreated] = useState<NewToken[]>([]);
  const { announce } = useSession();
  const isLeft = useRef(false);
  useLayoutEffect(() => () => void (isLeft.current = true), []);
  // A slow reply may come after the user has left this page, and no later reply has the secret.
  function showSecret(token: NewToken): void {
    const text = `Copy the secret of ${token.name} now. It cannot be shown again: ${token.secret}`;
    if (isLeft.current) announce({ text, tone: "warn" });
    else setCreated((old) => [token, ...old]);
  }
  return (
    <Page
      title="Tokens"
      lead="One for each program, person or tenant, so that the record of changes can name it."
      actions={<CreateToken onCreate={showSecret} />}
    >
      {created.map((token) => (
        <Secret
          key={token.secret}
          token={token}
          onDone={() => setCreated((old) => old.filter((each) => each !== token))}
        />
      ))}
      <Card>
        <Await query={query}>
          {(page) => (
            <>
              {page.nodes.length > 0 ? (
                <TokenTable tokens={page.nodes} />
              ) : (
                <Empty title="No stored tokens yet">
                  <p>The server’s own DULY_TOKEN and DULY_READ_TOKEN are not listed here.</p>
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

function Secret({ token, onDone }: { token: NewToken; onDone: () => void }): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.select(), []);
  return (
    <Card
      title={`The secret of ${token.name}`}
      actions={
        <button type="button" onClick={onDone}>
          Hide
        </button>
      }
    >
      <div class="field">
        <input
          readOnly
          ref={input}
          class="code"
          aria-label="Secret"
          value={token.secret}
          onFocus={(event) => event.currentTarget.select()}
        />
        <p class="hint">Copy it now. It cannot be shown again.</p>
      </div>
    </Card>
  );
}

function TokenTable({ tokens }: { tokens: Token[] }): VNode {
  const { now } = useSession();
  const allowed = (names: string[] | null): string => (names ? names.join(", ") || "None" : "All");
  const expiry = ({ expiresAt }: Token): VNode | string => {
    if (expiresAt === null) return "Never";
    const hasExpired = Date.parse(expiresAt) <= now;
    return hasExpired ? <span class="badge bad">Expired</span> : <Time at={expiresAt} />;
  };
  return (
    <Table
      labelled
      label="Tokens"
      rows={tokens}
      rowKey={({ name }) => name}
      columns={[
        { title: "Name", kind: "lead", cell: ({ name }) => name },
        { title: "Access", cell: ({ access }) => ACCESS[access] },
        {
          title: "Prefix",
          kind: "name",
          cell: ({ prefix }) => (prefix ? <code>{prefix}</code> : "None"),
        },
        { title: "Tasks", kind: "name", cell: ({ tasks }) => allowed(tasks) },
        { title: "Webhooks", kind: "name", cell: ({ webhookOrigins }) => allowed(webhookOrigins) },
        { title: "Limits", cell: (token) => limitsInWords(token) ?? "None" },
        { title: "Expires", cell: expiry },
        { title: "Created by", cell: ({ createdBy }) => createdBy },
        { title: "Actions", kind: "actions", cell: ({ name }) => <RevokeToken name={name} /> },
      ]}
    />
  );
}

/** Names with commas or line ends between them. A name may have a space in it. */
function listIn(values: Values, name: string): string[] | undefined {
  return text(values, name)
    ?.split(/[,\n]/)
    .flatMap((item) => item.trim() || []);
}

function CreateToken({ onCreate }: { onCreate: (token: NewToken) => void }): VNode {
  return (
    <DialogButton primary label="New token…" title="New token">
      <Form
        label="Create token"
        submit={async (values, client) => {
          const access = text<Access>(values, "access");
          if (!access) throw new FieldError("access", "Choose what the token may do.");
          const result = await client.createToken({
            input: {
              name: text(values, "name") ?? "",
              access,
              // Spaces alone are sent, and held. Left out, they would give access to everything.
              prefix: text(values, "prefix") ?? (values.prefix || undefined),
              tasks: listIn(values, "tasks"),
              webhookOrigins: listIn(values, "webhookOrigins"),
              group: text(values, "group"),
              maxSchedules: whole(values, "maxSchedules"),
              minInterval: text(values, "minInterval"),
              expiresAt: text(values, "expiresAt"),
            },
          });
          if (result.__typename === "NewToken") onCreate(result);
          return result;
        }}
        done={({ name }) => `Created ${name}.`}
      >
        <TextField name="name" label="Name" />
        <RadioField name="access" label="Access" options={ACCESS} />
        <TextField
          name="prefix"
          label="Prefix"
          hint="Such as acme/. Only names that start so exist for the token. Without one, it sees everything."
        />
        <TextField
          name="tasks"
          label="Tasks and commands"
          lines={2}
          hint="With a prefix, those that it may name, with commas between them or one to a line."
        />
        <TextField
          name="webhookOrigins"
          label="Webhook origins"
          lines={2}
          hint="With a prefix, those that it may call, such as https://hooks.example.com."
        />
        <TextField
          name="group"
          label="Group"
          hint="With a prefix, the group of every schedule that it saves."
        />
        <TextField
          name="maxSchedules"
          label="Most schedules"
          hint="With a prefix, how many it may have."
        />
        <TextField
          name="minInterval"
          label="Least interval"
          hint="With a prefix, the least time between two triggers of a schedule, such as 5m."
        />
        <InstantField name="expiresAt" label="Expires" hint="Optional." />
      </Form>
    </DialogButton>
  );
}

function RevokeToken({ name }: { name: string }): VNode {
  return (
    <DialogButton label="Revoke…" title={`Revoke ${name}?`}>
      <Form
        danger
        label="Revoke"
        submit={(_, client) => client.revokeToken({ name })}
        done={() => `Revoked ${name}.`}
      >
        <p>Every server refuses it from now on. The schedules that it saved go on.</p>
      </Form>
    </DialogButton>
  );
}
