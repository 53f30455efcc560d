// The webhook action: one signed POST for each attempt, to an address that is vetted each time.
// It follows no redirect, and keeps nothing of the reply but its status.
import { gone, invalid, isHeld } from "../../base/held.js";
import { type Warning, warning } from "../../base/warning.js";
import type { ActionKind, ActionRunner } from "../kind.js";
import { asChoices } from "../named.js";
import type { Sender } from "./sender.js";
import { defineWebhook, originOf, type WebhookInput, type WebhookTarget } from "./target.js";

const GONE = gone(
  "action.webhook.url",
  "The receiver says that this URL is gone for good. Save a working URL, then resume the schedule.",
);

export interface Parts {
  sender: Sender;
}

export const webhookKind: ActionKind<WebhookInput, WebhookTarget, Parts> = {
  // A URL's path often holds a key, so only its origin is named.
  inWords: (target) => `webhook to ${originOf(target)}`,
  refuseTenant({ webhookOrigins: origins }, { url }) {
    const origin = URL.canParse(url.trim()) ? originOf({ url: url.trim() }) : "";
    if (origins === null || origins.includes(origin)) return null;
    const allowed = origins.length === 0 ? "no webhook" : "only its webhookOrigins";
    return invalid("url", `This token may call ${allowed}.`, asChoices(origins));
  },
  secrets: (target) => ({
    secret: null,
    headers: null,
    // Show only the origin. A save with that origin as its URL keeps the stored URL.
    ...(target.secretUrl && { url: originOf(target) }),
  }),
  open,
};

function open({ sender }: Parts): ActionRunner<WebhookInput, WebhookTarget> {
  return {
    define(input, previous) {
      const definition = defineWebhook(input, previous, sender.policy);
      if (isHeld(definition)) return definition;
      const hasMoved = previous !== null && originOf(previous) !== originOf(definition);
      return { definition, warnings: hasMoved ? warnOfMove(input, previous) : [] };
    },
    requirementOf: () => null,
    provides: [],
    dependencyOf: (target) => ({
      type: "origin",
      name: originOf(target),
      endpoint: new URL(target.url).pathname,
    }),
    mayDefer: ({ deferred = false }) => deferred,
    async run(target, event, { signal, traceparent }) {
      // Slack and Discord show a body's `text`, and ignore the rest.
      const text = event.snapshot?.summary?.text;
      const message = {
        id: event.id,
        type: "duly.event",
        timestamp: event.scheduled,
        data: event,
        text,
      };
      const traced = traceparent ? [{ name: "traceparent", value: traceparent }] : [];
      const destination = { ...target, headers: [...traced, ...target.headers] };
      const {
        httpStatus,
        gone: isGone,
        ...outcome
      } = await sender.send(destination, message, signal);
      const details = { httpStatus };
      if (target.deferred && httpStatus === 202) return { error: null, isDeferred: true, details };
      // A 410 that is listed is about this event alone, so it does not hold the schedule.
      const isPermanent = target.permanentStatuses?.some((status) => status === httpStatus);
      if (isPermanent) return { ...outcome, final: true, details };
      return { ...outcome, hold: isGone ? GONE : undefined, details };
    },
    canBeStopped: () => true,
    stop: () => sender.close(),
  };
}

/** A save that leaves out the secret or headers keeps them only while the origin stays the same. */
function warnOfMove(input: WebhookInput, previous: WebhookTarget): Warning[] {
  const warnings: Warning[] = [];
  if (input.secret == null) {
    const message =
      "The URL has another origin, so the webhook has a new signing secret. Give it to the receiver, or save again with the old one.";
    warnings.push(warning("SECRET_REPLACED", "secret", message));
  }
  if (input.headers == null && previous.headers?.length > 0) {
    const names = previous.headers.map(({ name }) => name).join(", ");
    const message = `The URL has another origin, so these headers are no longer sent: ${names}. Save them again if the receiver needs them.`;
    warnings.push(warning("HEADERS_DROPPED", "headers", message));
  }
  return warnings;
}
