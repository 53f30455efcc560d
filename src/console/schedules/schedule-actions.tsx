import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { afterPauseInWords } from "../../base/words.js";
import type { Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { MINUTE, timeText } from "../lib/time.js";
import { json, text } from "../lib/values.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { InstantField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { BackfillButton } from "./backfill.js";
import { ReopenSchedule } from "./end.js";
import { EnqueueButton, randomKey } from "./enqueue.js";
import { ResumeButton } from "./resume.js";
import { isStopped, stoppedNotice, withStopped } from "./stopped-notice.js";

/** After this long, pressing Run is a new wish and no longer a repeat of one that got no reply. */
const REPEAT_WITHIN_MS = 5 * MINUTE;

export function ScheduleActions({ schedule }: { schedule: Schedule }): VNode {
  const { name, state } = schedule;
  const { zone } = useSession();
  const stopped = isStopped(schedule);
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
            done={({ resumesAt, definition }) =>
              resumesAt
                ? `Paused until ${timeText(resumesAt, zone)}. ${afterPauseInWords(definition)}`
                : "Paused."
            }
          >
            <p>
              Running attempts finish, and nothing new starts. If you resume it yourself, you decide
              about the missed triggers then.
            </p>
            <TextField
              name="note"
              label="Note"
              hint="Optional: why, for whoever finds it paused."
            />
            <InstantField
              name="until"
              label="Until"
              hint={`Optional. ${afterPauseInWords(schedule.definition)}`}
            />
          </Form>
        </DialogButton>
      )}
      {schedule.definition.cadence.onDemand ? (
        <EnqueueButton name={name} />
      ) : (
        <>
          <RunNow name={name} stopped={stopped} />
          <BackfillButton name={name} stopped={stopped} />
        </>
      )}
      <WriteLink href={href(["schedules", name, "edit"])}>Edit</WriteLink>
    </>
  );
}

function RunNow({ name, stopped }: { name: string; stopped: boolean }): VNode {
  const { zone, now } = useSession();
  // A run that got no reply. Sent again, its key returns that run's event if there is one.
  const [lost, setLost] = useState<{ key: string; sentAt: number } | null>(null);
  const unanswered = lost && now - lost.sentAt < REPEAT_WITHIN_MS ? lost : null;
  return (
    <DialogButton label="Run now…" title={`Run ${name} now`}>
      <Form
        label="Run"
        submit={async (values, client) => {
          const payload = json(values, "payload");
          const key = unanswered?.key ?? randomKey();
          setLost({ key, sentAt: now });
          const event = await client.runSchedule({ name, key, payload });
          const result = await withStopped(client, name, event);
          setLost(null);
          return result;
        }}
        done={(event) =>
          stoppedNotice(
            `One extra event is recorded, due ${timeText(event.scheduled, zone)}.`,
            event,
          )
        }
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
          <p class="hint">Duly has not answered. Pressing Run again now makes no second event.</p>
        )}
      </Form>
    </DialogButton>
  );
}
