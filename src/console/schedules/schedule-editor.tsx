import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { CatchUpMode } from "../../client/index.js";
import { WindowFields } from "../filters/window-fields.js";
import { go, href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { useReplaceGuard } from "../lib/use-replace-guard.js";
import { type Values } from "../lib/values.js";
import { MODE_EXPLANATIONS, MODES, OVERLAPS } from "../lib/words.js";
import { CheckFields, TaskField } from "../retention/check-fields.js";
import { RadioField, SelectField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { CadenceFields } from "./cadence-fields.js";
import { NEW_SCHEDULE, scheduleInput, scheduleValues } from "./schedule-values.js";

export function ScheduleEditor({ name }: { name?: string }): VNode {
  const query = useQuery(
    async (client) => (name ? client.schedule({ name }) : null),
    name ?? null,
    "slow",
  );
  if (!name) return <ScheduleForm initial={NEW_SCHEDULE} />;
  return (
    <Await query={query}>
      {(schedule) =>
        schedule ? (
          <ScheduleForm name={name} initial={scheduleValues(schedule.definition)} />
        ) : (
          <NotFound noun="schedule" />
        )
      }
    </Await>
  );
}

function ScheduleForm({ name, initial }: { name?: string; initial: Values }): VNode {
  const guard = useReplaceGuard("schedule", name ? initial : null);
  const parent = {
    label: name ?? "Schedules",
    href: href(name ? ["schedules", name] : ["schedules"]),
  };
  return (
    <Page title={name ? "Edit schedule" : "New schedule"} parent={parent}>
      <Form
        initial={initial}
        label="Save schedule"
        cancelHref={parent.href}
        submit={async (values, client) => {
          const input = scheduleInput(values);
          const stored = await client.schedule({ name: input.name });
          guard(stored && scheduleValues(stored.definition));
          return client.saveSchedule({ input });
        }}
        done={(schedule) => {
          go(["schedules", schedule.name]);
          return "Saved.";
        }}
      >
        <Card>
          <div class="fields">
            <TextField
              name="name"
              label="Name"
              readOnly={name !== undefined}
              hint={
                name
                  ? "A name cannot change."
                  : "A shared start, such as billing/, groups schedules in a search."
              }
            />
            <TextField name="description" label="Description" lines={1} hint="Optional." />
          </div>
        </Card>
        <Card title="When">
          <CadenceFields />
        </Card>
        <Card title="Missed triggers">
          <RadioField
            name="catchUp"
            label="After a pause or an outage"
            options={MODES}
            detail={(mode) => <p class="hint">{MODE_EXPLANATIONS[mode as CatchUpMode]}</p>}
          />
          <div class="fields">
            <TextField
              name="catchUpWindow"
              label="Catch-up window"
              hint="Optional. Skip those older than this, such as 6h."
            />
            <TextField
              name="catchUpLimit"
              label="Catch-up limit"
              hint="Optional. Replay only this many of the newest."
            />
          </div>
        </Card>
        <Card title="What to run">
          <ActionFields />
        </Card>
        <details class="card" open={initial.data !== "none"}>
          <summary>A window or a snapshot for each event</summary>
          <div class="form">
            <DataFields />
          </div>
        </details>
        <details class="card">
          <summary>Overlap, retries and timing</summary>
          <div class="fields">
            <SelectField name="overlap" label="Overlap" options={OVERLAPS} />
            <TextField name="maxAttempts" label="Attempts" placeholder="5" />
            <TextField
              name="retryDelay"
              label="Retry delay"
              placeholder="10s"
              hint="Doubles each time, up to an hour."
            />
            <TextField name="timeout" label="Timeout" placeholder="5m" hint="For one attempt." />
            <TextField
              name="grace"
              label="Grace"
              placeholder="1m"
              hint="How late still counts as on time."
            />
            <TextField name="jitter" label="Jitter" hint="Delays each start by up to this." />
          </div>
        </details>
      </Form>
    </Page>
  );
}

function ActionFields(): VNode {
  const { action } = useContext(FormContext).values;
  return (
    <>
      <RadioField
        name="action"
        label="Action"
        options={{
          none: "Only record events",
          task: "Task",
          webhook: "Webhook",
          retentionCheck: "Retention check",
        }}
      />
      {action === "task" && (
        <div class="fields">
          <TaskField name="action.task" />
        </div>
      )}
      {action === "retentionCheck" && <CheckFields prefix="action.retentionCheck." />}
      {action === "webhook" && (
        <div class="fields">
          <TextField
            name="action.webhook.url"
            label="URL"
            hint="Receives a signed POST for each event."
          />
          <TextField
            code
            name="action.webhook.secret"
            label="Signing secret"
            hint="Leave it empty to keep the secret, or to have one made."
          />
          <TextField
            code
            lines={2}
            name="action.webhook.headers"
            label="Headers"
            hint="Optional. One to a line, as Name: value."
          />
        </div>
      )}
      <TextField
        code
        lines={3}
        name="payload"
        label="Payload"
        hint="Optional JSON, handed to each event."
      />
    </>
  );
}

function DataFields(): VNode {
  const { data } = useContext(FormContext).values;
  const filters = useQuery((client) => client.filters(), null, "slow").data?.nodes;
  return (
    <>
      <RadioField
        name="data"
        label="Each event gets"
        options={{ none: "Neither", window: "A time window", snapshot: "A snapshot of a filter" }}
      />
      {data === "window" && <WindowFields />}
      {data === "snapshot" && (
        <TextField
          name="snapshotFilter"
          label="Filter"
          suggestions={filters?.map((filter) => filter.name)}
        />
      )}
      {data !== "none" && (
        <RadioField
          name="anchor"
          label="Counted back from"
          options={{ SCHEDULED: "When the event was due", ACTUAL: "When it really began" }}
          hint="They differ for a replayed event."
        />
      )}
    </>
  );
}
