import type { VNode } from "preact";
import type { Client, Event, EventWhere } from "../../client/index.js";
import { plural } from "../lib/words.js";
import { ActionButton } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";

export function EventActions({ event }: { event: Event }): VNode {
  const { id, status, attempts, dismissedAt } = event;
  const isPending = status === "PENDING";
  // One button serves both, so that it keeps the focus when it turns from Cancel to Retry.
  const isReversible = isPending || status === "FAILED" || status === "CANCELLED";
  return (
    <>
      {isPending && attempts.length > 0 && (
        <ActionButton
          run={(client) => client.retryEvent({ id, now: true })}
          done={() => "The event no longer waits for its retry."}
        >
          Retry now
        </ActionButton>
      )}{" "}
      {status === "FAILED" && !dismissedAt && (
        <ActionButton
          run={(client) => client.dismissEvent({ id })}
          done={() => "The failure is dismissed."}
        >
          Dismiss
        </ActionButton>
      )}{" "}
      {isReversible && (
        <ActionButton
          run={(client) => (isPending ? client.cancelEvent({ id }) : client.retryEvent({ id }))}
          done={() => (isPending ? "The event is cancelled." : "The event will be tried again.")}
        >
          {isPending ? "Cancel" : "Retry"}
        </ActionButton>
      )}
      {status === "RUNNING" && <Abort id={id} />}
    </>
  );
}

function Abort({ id }: { id: string }): VNode {
  return (
    <DialogButton label="Abort…" title="Abort this attempt?">
      <Form
        danger
        label="Abort"
        submit={(_, client) => client.abortEvent({ id })}
        done={({ status }) =>
          status === "CANCELLED"
            ? "The attempt is stopped."
            : `The event is ${status.toLowerCase()}.`
        }
      >
        <p>The attempt is stopped where it is, and the event is cancelled. It can be retried.</p>
      </Form>
    </DialogButton>
  );
}

interface BulkMove {
  send: (client: Client) => Client["retryEvents"];
  done: string;
  effect: string;
}

const BULK_MOVES = {
  Retry: {
    send: (client) => client.retryEvents,
    done: "Retrying",
    effect: "Each gets a fresh set of attempts.",
  },
  Cancel: {
    send: (client) => client.cancelEvents,
    done: "Cancelled",
    effect: "A cancelled event can be retried later.",
  },
  Dismiss: {
    send: (client) => client.dismissEvents,
    done: "Dismissed",
    effect: "They stay failed, but leave the overview and their schedules’ health.",
  },
} satisfies Record<string, BulkMove>;

interface BulkProps {
  verb: keyof typeof BULK_MOVES;
  where: EventWhere;
  total: number;
}

export function BulkAction({ verb, where, total }: BulkProps): VNode {
  const { send, done, effect } = BULK_MOVES[verb];
  return (
    <DialogButton label={`${verb} all…`} title={`${verb} ${plural(total, "event")}?`}>
      <Form
        label={`${verb} all`}
        danger={verb === "Cancel"}
        submit={(_, client) => send(client)({ where })}
        done={({ changed }) => `${done} ${plural(changed, "event")}.`}
      >
        <p>This covers every event that matches, on all pages. {effect}</p>
      </Form>
    </DialogButton>
  );
}
