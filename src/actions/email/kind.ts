// The email action: sends a schedule's report through the server's mail server, with its message
// as the body and its totals as an attached CSV. Only a server with a mail server can run it.
import { messageOf } from "../../base/errors.js";
import {
  type Held,
  invalid,
  isHeld,
  missing,
  notFound,
  outOfRange,
  quote,
} from "../../base/held.js";
import type { Reports } from "../../filters/reports.js";
import { isMailAddress, MOST_RECIPIENTS } from "../../mail/address.js";
import { type Mail, sendMail } from "../../mail/send.js";
import type { MailServer } from "../../mail/server.js";
import type { ActionKind, ActionRunner, TaskEvent } from "../kind.js";

export interface Email {
  to: string[];
}

export interface Parts {
  mailServer: MailServer | null;
  reports: Pick<Reports, "asDocument">;
}

/** The slash keeps it apart from the names of tasks, which are requirements too. */
const REQUIREMENT = "email/smtp";

export const emailKind: ActionKind<Email, Email, Parts> = {
  inWords: ({ to }) => `e-mail to ${to.length === 1 ? to[0] : `${to.length} addresses`}`,
  // It would let a tenant write to anyone, from the operator's own address.
  refuseTenant: () => invalid(null, "Sending e-mail needs a token with no prefix."),
  open,
};

function open({ mailServer, reports }: Parts): ActionRunner<Email, Email> {
  return {
    define(input, previous, live) {
      const to = defineAddresses(input.to);
      if (isHeld(to)) return to;
      // As with a task, a server that cannot run it can still save it for one that can.
      if (mailServer || previous || live?.provided.has(REQUIREMENT))
        return { definition: { to }, needsSnapshot: true };
      return notFound(null, "No running server has a mail server to send through. Set DULY_SMTP.");
    },
    requirementOf: () => REQUIREMENT,
    provides: mailServer ? [REQUIREMENT] : [],
    dependencyOf: () => ({ type: "origin", name: REQUIREMENT }),
    async run({ to }, event, { signal }) {
      try {
        const mail = await mailOf(reports, event, to);
        if (isHeld(mail)) return { error: mail.message, final: true };
        const { error, final } = await sendMail(mailServer!, mail, signal);
        return { error, final };
      } catch (error) {
        return { error: messageOf(error) };
      }
    },
    canBeStopped: () => true,
    stop: async () => {},
  };
}

function defineAddresses(given: readonly string[]): string[] | Held {
  if (given.length === 0) return missing("to", "to is empty. Give at least one address.");
  if (given.length > MOST_RECIPIENTS)
    return outOfRange(
      "to",
      `to is over the limit of ${MOST_RECIPIENTS} addresses. Use a mailing list.`,
    );
  const addresses = given.map((address) => address.trim());
  const wrong = addresses.findIndex((address) => !isMailAddress(address));
  if (wrong === -1) return [...new Set(addresses)];
  return invalid(
    `to.${wrong}`,
    `${quote(addresses[wrong]!)} is not an e-mail address. Give each one alone, like anna@example.com.`,
  );
}

async function mailOf(
  reports: Parts["reports"],
  { id, schedule, snapshot }: TaskEvent,
  to: string[],
): Promise<Mail | Held> {
  if (!snapshot)
    return missing(
      "snapshotFilter",
      "The event is from before the schedule had a snapshotFilter, so it has no report to send.",
    );
  const report = await reports.asDocument(
    snapshot.id,
    schedule,
    snapshot.summary?.previousTotals ?? null,
  );
  if (isHeld(report)) return report;
  const totals = {
    filename: "totals.csv",
    contentType: "text/csv; charset=utf-8",
    content: report.csv,
  };
  return { id, to, subject: report.heading, text: report.text, attachments: [totals] };
}
