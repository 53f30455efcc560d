import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { json, text } from "../lib/values.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { InstantField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { BackfillButton } from "./backfill.js";
import { ReopenSchedule } from "./end.js";
import { ResumeButton } from "./resume.js";

export function ScheduleActions({ schedule }: { schedule: Schedule }): VNode {
  const { name, state } = schedule;
  const stopped = state === "PAUSED" || state === "HELD";
  return (
    <>
      {stopped && <ResumeButton schedule={schedule} primary />}
      {schedule.endedAt && <ReopenSchedule name={name} />}
      {state === "ACTIVE" && (
        <DialogButton label="Pause…" title={`Pause ${name}`}>
          <Form
            label="Pause"
            submit={(values, client) =>
              client.pauseSchedule({
                name,
                note: text(values, "note"),
                until: text(values, "until"),
              })
            }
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
            <PauseUntilField />
          </Form>
        </DialogButton>
      )}
      <RunNow name={name} stopped={stopped} />
      <BackfillButton name={name} />
      <WriteLink href={href(["schedules", name, "edit"])}>Edit</WriteLink>
    </>
  );
}

export function PauseUntilField(): VNode {
  return (
    <InstantField
      name="until"
      label="Until"
      hint="Optional. It then resumes by its own mode, or under “Ask” is held."
    />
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
        submit={async (values, client) => {
          const payload = json(values, "payload");
          // `randomUUID` is missing from a page that is served over plain HTTP.
          const key = unanswered ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
          setUnanswered(key);
          const event = await client.runSchedule({ name, key, payload });
          setUnanswered(null);
          return event;
        }}
        done={({ scheduled }) => `One extra event is recorded, due ${timeText(scheduled, zone)}.`}
      >
        <p>
          This makes one extra event and leaves the cadence alone.{" "}
          {stopped && "It waits until the schedule is resumed."}
        </p>
        <TextField
          code
          lines={3}
          name="payload"
          label="Payload"
          hint="Optional JSON, in place of the schedule’s own."
        />
        {unanswered && (
          <p class="hint">Until Duly has answered, pressing Run again makes no second event.</p>
        )}
      </Form>
    </DialogButton>
  );
}
