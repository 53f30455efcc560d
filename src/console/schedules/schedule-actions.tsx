import type { VNode } from "preact";
import type { Schedule } from "../../client/index.js";
import { go, href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { DAY, iso } from "../lib/time.js";
import { text } from "../lib/values.js";
import { count, plural } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, InstantField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { ResumeButton } from "./resume-dialog.js";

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
      <DialogButton label="Run now…" title={`Run ${name} now`}>
        <Form
          label="Run"
          submit={(_, client) => client.runSchedule({ name })}
          done={() => "One extra event is recorded."}
        >
          <p>
            This makes one extra event and leaves the cadence alone.{" "}
            {stopped && "It waits until the schedule is resumed."}
          </p>
        </Form>
      </DialogButton>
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

export function DeleteSchedule({ name }: { name: string }): VNode {
  return (
    <DialogButton label="Delete…" title={`Delete ${name}?`}>
      <Form
        danger
        label="Delete"
        submit={({ withHistory }, client) =>
          client.deleteSchedule({ name, withHistory: withHistory === "true" })
        }
        done={() => {
          go(["schedules"]);
          return `Deleted ${name}.`;
        }}
      >
        <p>This cannot be undone. Snapshots and retention reports stay.</p>
        <CheckField name="withHistory" label="Also delete its history and pending events" />
      </Form>
    </DialogButton>
  );
}
