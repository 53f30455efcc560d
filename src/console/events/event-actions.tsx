import type { VNode } from "preact";
import type { Client, Event, EventWhere } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { plural } from "../lib/words.js";
import { stoppedNotice, withStopped } from "../schedules/stopped-notice.js";
import { ActionButton } from "../ui/controls.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await } from "../ui/page.js";

export function EventActions({ event }: { event: Event }): VNode {
  const { zone, now } = useSession();
  const { id, status, attempts, dismissedAt, schedule } = event;
  const named = `The event of ${schedule.name} that was due ${timeText(event.scheduled, zone, now)}`;
  const isPending = status === "PENDING";
  const isForLater = event.origin === "MANUAL" && Date.parse(event.nextAttemptAt ?? "") > now;
  const retry = async (client: Client, atOnce?: boolean) =>
    withStopped(client, schedule.name, await client.retryEvent({ id, now: atOnce }));
  return (
    <>
      {isPending && attempts.length > 0 && (
        <ActionButton
          run={(client) => retry(client, true)}
          done={(result) => stoppedNotice(`${named} no longer waits for its retry.`, result)}
        >
          Retry now
        </ActionButton>
      )}{" "}
      {isPending && attempts.length === 0 && isForLater && (
        <ActionButton
          run={(client) => retry(client, true)}
          done={(result) => stoppedNotice(`${named} no longer waits for its time.`, result)}
        >
          Run now
        </ActionButton>
      )}{" "}
      {status === "FAILED" && !dismissedAt && (
        <ActionButton
          run={(client) => client.dismissEvent({ id })}
          done={() => `${named} is dismissed.`}
        >
          Dismiss
        </ActionButton>
      )}{" "}
      {/* Both are an ActionButton in one place, which keeps the focus as Cancel turns into Retry. */}
      {isPending ? (
        <ActionButton
          run={(client) => client.cancelEvent({ id })}
          done={() => `${named} is cancelled.`}
        >
          Cancel
        </ActionButton>
      ) : (
        (status === "FAILED" || (status === "CANCELLED" && event.cancelReason !== "REPLACED")) && (
          <ActionButton
            run={(client) => retry(client)}
            done={(result) => stoppedNotice(`${named} is queued again.`, result)}
          >
            Retry
          </ActionButton>
        )
      )}
      {status === "RUNNING" && <Abort id={id} named={named} />}
    </>
  );
}

function Abort({ id, named }: { id: string; named: string }): VNode {
  return (
    <DialogButton label="Abort…" title="Abort this attempt?">
      <Form
        danger
        label="Abort"
        submit={(_, client) => client.abortEvent({ id })}
        done={({ status }) =>
          status === "CANCELLED"
            ? `The attempt is stopped. ${named} is cancelled.`
            : {
                text: `The attempt was not stopped. ${named} is ${status.toLowerCase()}.`,
                tone: "warn",
              }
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
    effect:
      "Each gets a fresh set of attempts. Those of a paused or held schedule wait until it is resumed.",
  },
  Cancel: {
    send: (client) => client.cancelEvents,
    done: "Cancelled",
    effect: "A cancelled event can be retried later.",
  },
  Dismiss: {
    send: (client) => client.dismissEvents,
    done: "Dismissed",
    effect: "They stay failed, but are no longer a problem.",
  },
} satisfies Record<string, BulkMove>;

interface BulkProps {
  verb: keyof typeof BULK_MOVES;
  where: EventWhere;
}

export function BulkAction({ verb, where }: BulkProps): VNode {
  const { send, done, effect } = BULK_MOVES[verb];
  return (
    <DialogButton label={`${verb} all…`} title={`${verb} all that match?`}>
      <Form
        label={`${verb} all`}
        danger={verb === "Cancel"}
        submit={(_, client) => send(client)({ where })}
        done={({ changed }) => `${done} ${plural(changed, "event")}.`}
      >
        <Matches where={where} />
        <p>{effect}</p>
      </Form>
    </DialogButton>
  );
}

function Matches({ where }: { where: EventWhere }): VNode {
  const query = useQuery((client) => client.events({ where, first: 1 }), where);
  return (
    <Await query={query}>
      {({ totalCount }) => (
        <p>
          This covers <strong>{plural(totalCount, "event")}</strong>, on all pages.
        </p>
      )}
    </Await>
  );
}
