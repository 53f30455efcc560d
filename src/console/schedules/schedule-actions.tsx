import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Schedule } from "../../client/index.js";
import { EventCountsDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { DAY, iso, timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, isHeld, text } from "../lib/values.js";
import { count, plural } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, InstantField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await } from "../ui/page.js";
import { ResumeButton } from "./resume.js";

export function ScheduleActions({ schedule }: { schedule: Schedule }): VNode {
  const { now } = useSession();
  const { name, state } = schedule;
  const stopped = state === "PAUSED" || state === "HELD";
  return (
    <>
      {stopped && <ResumeButton schedule={schedule} primary />}
      {state === "ACTIVE" && (
        <DialogButton label="Pause…" title={`Pause ${name}`}>
          <Form
            label="Pause"
            submit={(values, client) => client.pauseSchedule({ name, note: text(values, "note") })}
            done={() => "Paused."}
          >
            <p>
              Running attempts finish, and nothing new starts. You decide about the missed triggers
              when you resume.
            </p>
            <TextField
              name="note"
              label="Note"
              hint="Optional: why, for whoever finds it paused."
            />
          </Form>
        </DialogButton>
      )}
      <RunNow name={name} stopped={stopped} />
      <DialogButton label="Backfill…" title={`Backfill ${name}`}>
        <Form
          label="Backfill"
          initial={{ from: iso(now - DAY), to: iso(now) }}
          submit={({ from = "", to = "" }, client) => client.backfillSchedule({ name, from, to })}
          done={({ created, existing }) =>
            `Made ${plural(created, "event")}; ${count(existing)} existed already.`
          }
        >
          <p>Each past trigger in the range that has no event gets one, and runs.</p>
          <InstantField name="from" label="From" required />
          <InstantField
            name="to"
            label="Until"
            required
            hint="A trigger at this very moment is left out."
          />
        </Form>
      </DialogButton>
      <WriteLink href={href(["schedules", name, "edit"])}>Edit</WriteLink>
    </>
  );
}

function RunNow({ name, stopped }: { name: string; stopped: boolean }): VNode {
  const { zone } = useSession();
  // The key of a run that got no reply. Sent again, it returns that run's event if there is one.
  const [unanswered, setUnanswered] = useState<string | null>(null);
  return (
    <DialogButton label="Run now…" title={`Run ${name} now`}>
      <Form
        label="Run"
        submit={async (_, client) => {
          // `randomUUID` is missing from a page that is served over plain HTTP.
          const key = unanswered ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
          setUnanswered(key);
          const event = await client.runSchedule({ name, key });
          setUnanswered(null);
          return event;
        }}
        done={({ scheduled }) => `One extra event is recorded, due ${timeText(scheduled, zone)}.`}
      >
        <p>
          This makes one extra event and leaves the cadence alone.{" "}
          {stopped && "It waits until the schedule is resumed."}
        </p>
        {unanswered && (
          <p class="hint">Until Duly has answered, pressing Run again makes no second event.</p>
        )}
      </Form>
    </DialogButton>
  );
}

export function DeleteSchedule({ name }: { name: string }): VNode {
  return (
    <DialogButton label="Delete…" title={`Delete ${name}?`}>
      <Form
        danger
        label="Delete"
        submit={async ({ withHistory }, client) => {
          const result = await client.deleteSchedule({ name, withHistory: withHistory === "true" });
          if (!isHeld(result) || result.field !== "withHistory") return result;
          throw new FieldError(
            "withHistory",
            "Its events would be deleted with it. Tick this box to go ahead, or pause the schedule to keep them.",
          );
        }}
        done={() => `Deleted ${name}.`}
        next={() => href(["schedules"])}
      >
        <WhatIsDeleted name={name} />
        <CheckField name="withHistory" label="Also delete its history and pending events" />
      </Form>
    </DialogButton>
  );
}

function WhatIsDeleted({ name }: { name: string }): VNode {
  const query = useQuery((client) => client.request(EventCountsDocument, { name }), name);
  return (
    <Await query={query}>
      {({ all, pending }) => (
        <p>
          {all.totalCount === 0
            ? "This deletes the schedule, which has no events."
            : `This deletes the schedule and its ${plural(all.totalCount, "event")} (${count(pending.totalCount)} pending), with their attempts and output.`}{" "}
          It cannot be undone. Snapshots and retention reports stay.
        </p>
      )}
    </Await>
  );
}
