// Where alerts go, from the server's options.
import { unescape } from "node:querystring";
import type { AddressPolicy } from "../actions/webhook/address.js";
import type { Destination } from "../actions/webhook/sender.js";
import { defineWebhook, isValidSecret, SECRET_FORMAT } from "../actions/webhook/target.js";
import { SetupError } from "../base/errors.js";
import { isHeld, quote } from "../base/held.js";
import { ALERT_FORMATS, type AlertFormat } from "./format-names.js";

export interface DestinationOptions {
  format?: AlertFormat;
  secret?: string | null;
  /** The value of an Authorization header. */
  authorization?: string | null;
}

/** Throws a SetupError for options with which no alert could be delivered. */
export function readDestination(
  address: string,
  { format = "duly", secret, authorization }: DestinationOptions,
  policy: AddressPolicy,
): Destination {
  if (!ALERT_FORMATS.includes(format)) {
    const choices = ALERT_FORMATS.join(", ");
    throw new SetupError(
      `${quote(String(format))} is not a format for alerts. Use one of: ${choices}.`,
    );
  }
  const isSigned = format === "duly";
  if (isSigned && !isValidSecret(secret ?? "")) {
    throw new SetupError(
      `--notify needs DULY_NOTIFY_SECRET, set to ${SECRET_FORMAT}. Make one with: echo whsec_$(openssl rand -base64 32). For a chat, give --notify-format slack or discord instead.`,
    );
  }
  const url = URL.parse(address);
  const basic = url && takeCredentials(url);
  if (basic && authorization) {
    throw new SetupError(
      "The --notify URL holds a user name or password, and DULY_NOTIFY_AUTHORIZATION is set too. Keep one.",
    );
  }
  // Otherwise Discord reports success for a message that it did not save.
  if (format === "discord") url?.searchParams.set("wait", "true");
  const value = basic ?? authorization?.trim();
  const headers = value ? [{ name: "Authorization", value }] : [];
  const target = defineWebhook(
    { url: url?.href ?? address, headers, secret: isSigned ? secret : null },
    null,
    policy,
  );
  if (isHeld(target)) {
    const culprit = target.field === "url" ? "the --notify URL" : "DULY_NOTIFY_AUTHORIZATION";
    throw new SetupError(`Cannot use ${culprit}. ${target.message}`);
  }
  return { ...target, secret: isSigned ? target.secret : null };
}

/** Removes the user name and password from the URL, and gives them as a header's value. */
function takeCredentials(url: URL): string | null {
  if (url.username === "" && url.password === "") return null;
  const credentials = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`);
  url.username = url.password = "";
  return `Basic ${credentials.toString("base64")}`;
}
