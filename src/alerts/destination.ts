// Where alerts go, read from the server's options.
import { unescape } from "node:querystring";
import type { AddressPolicy } from "../actions/webhook/address.js";
import type { Destination as Receiver } from "../actions/webhook/sender.js";
import { defineWebhook, isValidSecret, SECRET_FORMAT } from "../actions/webhook/target.js";
import { SetupError } from "../base/errors.js";
import { isHeld, quote } from "../base/held.js";
import { isMailUrl, type MailServer, readMailServer } from "../mail/server.js";
import { ALERT_FORMATS, type AlertFormat } from "./format-names.js";

const MOST_DESTINATIONS = 10;

export type Destination =
  | { format: AlertFormat; receiver: Receiver }
  | { format: "mail"; server: MailServer };

export interface DestinationOptions {
  /** Without one, this process sends nothing. */
  url?: string | readonly string[] | null;
  /** For the URLs that name no format of their own. */
  format?: AlertFormat;
  secret?: string | null;
  /** The value of an Authorization header. */
  authorization?: string | null;
}

/** Throws a SetupError for options with which an alert could not be delivered. */
export function readDestinations(
  options: DestinationOptions,
  policy: AddressPolicy,
): Destination[] {
  const urls = [...new Set([options.url ?? []].flat().map((url) => url.trim()))].filter(Boolean);
  if (urls.length > MOST_DESTINATIONS) {
    throw new SetupError(`--notify is over the limit of ${MOST_DESTINATIONS} URLs. Give fewer.`);
  }
  return urls.map((url, index) => {
    const setting = urls.length === 1 ? "the --notify URL" : `--notify URL number ${index + 1}`;
    return isMailUrl(url) ? readMailbox(url, setting) : readReceiver(url, setting, options, policy);
  });
}

function readMailbox(url: string, setting: string): Destination {
  const server = readMailServer(url, setting);
  if (server.to.length > 0) return { format: "mail", server };
  throw new SetupError(`Cannot use ${setting}. Say who gets the alerts: &to=ops@example.com.`);
}

function readReceiver(
  given: string,
  setting: string,
  options: DestinationOptions,
  policy: AddressPolicy,
): Destination {
  const [, ownFormat, address = given] = /^(\w+)\+(\w+:.*)$/s.exec(given) ?? [];
  const format = readFormat(ownFormat?.toLowerCase() ?? options.format ?? "duly");
  const isSigned = format === "duly";
  if (isSigned && !isValidSecret(options.secret ?? "")) {
    throw new SetupError(
      `--notify needs DULY_NOTIFY_SECRET, set to ${SECRET_FORMAT}. Make one with: echo whsec_$(openssl rand -base64 32). For a chat, begin the URL with slack+ or discord+ instead.`,
    );
  }
  // The header is meant for the operator's own receiver, and must not reach a chat beside it.
  const authorization = ownFormat && !isSigned ? null : options.authorization?.trim();
  const url = URL.parse(address);
  const basic = url && takeCredentials(url);
  if (basic && authorization) {
    throw new SetupError(
      `Cannot use ${setting}. It holds a user name or password, and DULY_NOTIFY_AUTHORIZATION is set too. Keep one.`,
    );
  }
  // Otherwise Discord reports success for a message that it did not save.
  if (format === "discord") url?.searchParams.set("wait", "true");
  const value = basic ?? authorization;
  const headers = value ? [{ name: "Authorization", value }] : [];
  const target = defineWebhook(
    { url: url?.href ?? address, headers, secret: isSigned ? options.secret : null },
    null,
    policy,
  );
  if (isHeld(target)) {
    const culprit = target.field === "url" ? setting : "DULY_NOTIFY_AUTHORIZATION";
    throw new SetupError(`Cannot use ${culprit}. ${target.message}`);
  }
  const secret = isSigned ? target.secret : null;
  return { format, receiver: { ...target, secret, isDiscord: format === "discord" } };
}

function readFormat(name: string): AlertFormat {
  const format = ALERT_FORMATS.find((each) => each === name);
  if (format) return format;
  throw new SetupError(
    `${quote(String(name))} is not a format for alerts. Use one of: ${ALERT_FORMATS.join(", ")}.`,
  );
}

/** Removes the user name and password from the URL, and gives them as a header's value. */
function takeCredentials(url: URL): string | null {
  if (url.username === "" && url.password === "") return null;
  const credentials = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`);
  url.username = url.password = "";
  return `Basic ${credentials.toString("base64")}`;
}
