import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { CATCH_UP_SUITS } from "../../base/advice-words.js";
import type { CatchUpMode, Schedule } from "../../client/index.js";
import { WindowFields } from "../filters/window-fields.js";
import { changedMeanwhile } from "../lib/definitions.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { isHeld, type Values } from "../lib/values.js";
import { MODE_EXPLANATIONS, MODES, plural } from "../lib/words.js";
import { CheckFields, TaskField } from "../retention/check-fields.js";
import { NameField, RadioField, TextField } from "../ui/fields.js";
import { Form, FormContext } from "../ui/form.js";
import { Await, Card, NotFound, Page } from "../ui/page.js";
import { Advice } from "./advice.js";
import { CadenceFields } from "./cadence-fields.js";
import { CommandFields } from "./command-fields.js";
import {
  hasAnchor,
  kindOptions,
  NEW_SCHEDULE,
  scheduleInput,
  scheduleValues,
} from "./schedule-values.js";
import { SendIfFields } from "./send-if-fields.js";
import { SettingFields, withSettingLabels } from "./settings.js";
import { WebhookFields } from "./webhook-fields.js";

export function NewSchedule({ snapshotFilter }: { snapshotFilter: string | null }): VNode {
  const report: Values = snapshotFilter ? { data: "snapshot", snapshotFilter } : {};
  return <ScheduleForm initial={{ ...NEW_SCHEDULE, ...report }} />;
}

export function ScheduleEditor({ name }: { name: string }): VNode {
  const query = useQuery((client) => client.schedule({ name }), name, "slow");
  return (
    <Await query={query}>
      {(schedule) =>
        schedule ? (
          <ScheduleForm schedule={schedule} initial={valuesOf(schedule)} />
        ) : (
          <NotFound noun="schedule" />
        )
      }
    </Await>
  );
}

/** The revision stays the one that the form was opened with, while `schedule` is refreshed. */
function valuesOf({ definition, revision }: Schedule): Values {
  return { ...scheduleValues(definition), revision: String(revision) };
}

function ScheduleForm({ schedule, initial }: { schedule?: Schedule; initial: Values }): VNode {
  const name = schedule?.name;
  const undecided = schedule?.tally.undecided ?? 0;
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
          const ifRevision = Number(values.revision ?? 0);
          const saved = await client.saveSchedule({ input: scheduleInput(values), ifRevision });
          if (isHeld(saved) && saved.field === "ifRevision")
            throw changedMeanwhile("schedule", values);
          return saved;
        }}
        done={() => "Saved."}
        next={(saved) => href(["schedules", saved.name])}
        valuesOf={valuesOf}
      >
        <Card>
          <div class="fields">
            <NameField hint="A shared start, such as billing/, groups schedules in a search." />
            <TextField name="description" label="Description" lines={1} hint="Optional." />
          </div>
        </Card>
        <Card title="When">
          <CadenceFields />
          <div class="fields">
            <SettingFields section="when" />
          </div>
        </Card>
        <MissedCard />
        <Card title="What to run">
          <ActionFields />
          {undecided > 0 && (
            <p class="notice warn">
              {plural(undecided, "undecided trigger")} will get the payload that you save here. To
              run them with the old one, resume first.
            </p>
          )}
        </Card>
        <DataCard isOpen={initial.data !== "none"} />
        <details class="card">
          <summary>Overlap, group, retries and timing</summary>
          <div class="fields">
            <GroupField />
            <SettingFields section="running" />
          </div>
        </details>
        <details class="card">
          <summary>When it goes wrong</summary>
          <div class="fields">
            <SettingFields section="trouble" />
          </div>
        </details>
      </Form>
    </Page>
  );
}

/** A schedule on demand has no triggers to miss. */
function MissedCard(): VNode | null {
  if (useContext(FormContext).values.cadence === "onDemand") return null;
  return (
    <Card title="Missed triggers">
      <RadioField
        name="catchUp"
        label="After a pause or an outage"
        options={MODES}
        detail={(mode) => (
          <p class="hint">
            {MODE_EXPLANATIONS[mode as CatchUpMode]}{" "}
            {withSettingLabels(`It suits ${CATCH_UP_SUITS[mode as CatchUpMode]}.`)}
          </p>
        )}
      />
      <Advice />
      <div class="fields">
        <SettingFields section="missed" />
      </div>
    </Card>
  );
}

function GroupField(): VNode {
  const groups = useQuery((client) => client.groups(), null, "slow").data?.nodes;
  return (
    <TextField
      name="group"
      label="Group"
      hint="Optional. It shares that group’s limits."
      suggestions={groups?.map(({ name }) => name)}
    />
  );
}

function ActionFields(): VNode {
  const { values } = useContext(FormContext);
  const { action } = values;
  const { retentionCheck: _check, email: _email, ...forTenant } = kindOptions(values, "action");
  const options = useSession().prefix === null ? kindOptions(values, "action") : forTenant;
  return (
    <>
      <RadioField name="action" label="Action" options={options} />
      {action === "task" && (
        <div class="fields">
          <TaskField name="action.task" />
        </div>
      )}
      {action === "retentionCheck" && <CheckFields prefix="action.retentionCheck." />}
      {action === "command" && <CommandFields />}
      {action === "webhook" && <WebhookFields />}
      {action === "ping" && (
        <TextField
          code
          name="action.ping.secret"
          label="Ping secret"
          hint="Another machine starts the job, and reports to a URL that you get once you save. Leave this empty to keep the secret, or to have one made."
        />
      )}
      {action === "email" && (
        <TextField
          lines={3}
          name="action.email.to"
          label="Addresses"
          hint="One to a line. They get the report on the filter that you choose below."
        />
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

/** An e-mail needs a snapshot, so choosing that action opens this card. */
function DataCard({ isOpen }: { isOpen: boolean }): VNode {
  const { action } = useContext(FormContext).values;
  return (
    <details class="card" open={isOpen || action === "email"}>
      <summary>A window or a snapshot for each event</summary>
      <div class="form">
        <DataFields />
      </div>
    </details>
  );
}

function DataFields(): VNode {
  const { values } = useContext(FormContext);
  const { data, snapshotFilter } = values;
  const filters = useQuery((client) => client.filters(), null, "slow").data?.nodes;
  const chosen = useQuery(
    async (client) => (snapshotFilter ? client.filter({ name: snapshotFilter }) : null),
    snapshotFilter,
    "typed",
  ).data;
  return (
    <>
      <RadioField
        name="data"
        label="Each event gets"
        options={{
          none: "No window",
          window: "A time window",
          cover: "All the time since the last success",
          snapshot: "A snapshot of a filter",
        }}
      />
      {data === "window" && <WindowFields />}
      {data === "cover" && (
        <div class="fields">
          <SettingFields section="cover" />
        </div>
      )}
      {data === "snapshot" && (
        <div class="fields">
          <TextField
            name="snapshotFilter"
            label="Filter"
            suggestions={filters?.map((filter) => filter.name)}
          />
          <SettingFields section="snapshot" />
        </div>
      )}
      {data === "snapshot" && <SendIfFields measures={chosen?.definition.summary?.measures} />}
      {hasAnchor(values) && (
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
