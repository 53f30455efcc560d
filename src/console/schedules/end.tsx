// The end of a schedule's life: ending it keeps its history, and deleting it does not.
import type { VNode } from "preact";
import type { Resumption } from "../../client/index.js";
import { EventCountsDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { type Notice, useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, flag, isHeld, text } from "../lib/values.js";
import { count, plural } from "../lib/words.js";
import { WriteLink } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { CheckField, RadioField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { Await } from "../ui/page.js";

export function EndSchedule({ name }: { name: string }): VNode {
  return (
    <DialogButton label="End…" title={`End ${name}?`}>
      <Form
        danger
        label="End"
        submit={(values, client) =>
          client.endSchedule({
            name,
            note: text(values, "note"),
            cancelPending: flag(values, "cancelPending"),
          })
        }
        done={() => `Ended ${name}.`}
      >
        <p>
          It fires no more, and undecided triggers are skipped. Its history stays, and it can be
          reopened.
        </p>
        <PendingChoice name={name} />
        <TextField name="note" label="Note" hint="Optional: why, for whoever finds it ended." />
      </Form>
    </DialogButton>
  );
}

function PendingChoice({ name }: { name: string }): VNode {
  const query = useQuery((client) => client.request(EventCountsDocument, { name }), name);
  return (
    <Await query={query}>
      {({ pending: { totalCount } }) =>
        totalCount > 0 && (
          <RadioField
            name="cancelPending"
            label={`Its ${plural(totalCount, "pending event")}`}
            options={{ true: "Cancel what is pending", false: "Let it run" }}
          />
        )
      }
    </Await>
  );
}

export function ReopenSchedule({ name }: { name: string }): VNode {
  const { zone } = useSession();
  function outcome({ next }: Resumption): Notice {
    if (next) return { text: `Reopened ${name}. Its next trigger is on ${timeText(next, zone)}.` };
    return {
      text: `No trigger is left, so ${name} stays ended.`,
      tone: "warn",
      offer: <WriteLink href={href(["schedules", name, "edit"])}>Edit its end</WriteLink>,
    };
  }
  return (
    <DialogButton label="Reopen…" title={`Reopen ${name}?`}>
      <Form
        label="Reopen"
        submit={(_, client) => client.resumeSchedule({ name, mode: "FUTURE_ONLY" })}
        done={outcome}
      >
        <p>Its cadence applies again from now on, with no trigger for the time since it ended.</p>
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
