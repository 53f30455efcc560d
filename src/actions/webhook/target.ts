// Where a webhook goes, with which headers and secret, and the checks at a save.
import { randomBytes } from "node:crypto";
import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { checkCount, checkText, grouped } from "../../base/limits.js";
import { defineCodes } from "../verdicts.js";
import { type AddressPolicy, fixedAddresses, hostOf, vetAddress } from "./address.js";

const URL_CHARACTERS = 2048;
const HEADER_COUNT = 50;
const HEADER_CHARACTERS = 16_384;
const SECRET_PREFIX = "whsec_";

export const SECRET_FORMAT = `${SECRET_PREFIX} followed by 24 to 64 random bytes in base64`;

const RESERVED_HEADERS = new Set([
  "connection",
  "content-encoding",
  "content-length",
  "content-type",
  "expect",
  "host",
  "keep-alive",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
  "webhook-id",
  "webhook-signature",
  "webhook-timestamp",
]);

export interface Header {
  name: string;
  value: string;
}

export interface WebhookTarget {
  url: string;
  headers: Header[];
  secret: string;
  /** The optional fields are stored only where they are used. */
  permanentStatuses?: number[];
  secretUrl?: true;
  deferred?: true;
}

export interface WebhookInput {
  url: string;
  headers?: readonly Header[] | null;
  secret?: string | null;
  permanentStatuses?: readonly number[] | null;
  secretUrl?: boolean | null;
  deferred?: boolean | null;
}

/** No message repeats a secret, a header's value or the URL, since messages get logged. */
export function defineWebhook(
  input: WebhookInput,
  previous: WebhookTarget | null,
  policy: AddressPolicy,
): WebhookTarget | Held {
  const url = readUrl(input.url, policy);
  if (isHeld(url)) return url;
  const badHeaders = checkHeaders(input.headers ?? []);
  if (badHeaders) return badHeaders;
  if (input.secret != null && !isValidSecret(input.secret)) {
    return invalid("secret", `A secret is ${SECRET_FORMAT}. Leave it out to have one generated.`);
  }
  const permanentStatuses = defineCodes("permanentStatuses", input.permanentStatuses, 300, 599);
  if (isHeld(permanentStatuses)) return permanentStatuses;
  // Credentials must not follow a schedule to another party's server.
  const kept = previous && originOf(previous) === url.origin ? previous : null;
  // A save that leaves out `secretUrl` keeps it, so that a secret URL is never exposed by accident.
  const secretUrl = input.secretUrl ?? previous?.secretUrl ?? false;
  const standsForStored = input.url.trim() === url.origin && (secretUrl || kept?.secretUrl);
  if (standsForStored && !kept) {
    return missing(
      "url",
      "This is only the origin of a secret URL, and none is stored for it. Give the whole URL. If it has no path, end it with a slash.",
    );
  }
  return {
    url: standsForStored && kept ? kept.url : input.url.trim(),
    headers: (input.headers ?? kept?.headers ?? []).map(({ name, value }) => ({ name, value })),
    secret: input.secret ?? kept?.secret ?? generateSecret(),
    ...(permanentStatuses.length > 0 && { permanentStatuses }),
    ...(secretUrl && { secretUrl }),
    ...(input.deferred && { deferred: true }),
  };
}

export function originOf({ url }: Pick<WebhookTarget, "url">): string {
  return new URL(url).origin;
}

export function generateSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

export function isValidSecret(secret: string): boolean {
  const encoded = secret.startsWith(SECRET_PREFIX) ? secret.slice(SECRET_PREFIX.length) : secret;
  const key = Buffer.from(encoded, "base64");
  // Node's decoder skips what is not base64, where a receiver's would refuse it.
  return key.length >= 24 && key.length <= 64 && key.toString("base64") === encoded;
}

function readUrl(text: string, policy: AddressPolicy): URL | Held {
  if (text.trim() === "") return missing("url", "url is empty. Give the receiver's address.");
  const unstorable = checkText("url", text, URL_CHARACTERS);
  if (unstorable) return unstorable;
  if (!/^https?:\/\/\S+$/i.test(text.trim()) || !URL.canParse(text.trim())) {
    return invalid("url", "Write the URL in full and without spaces, as https://host/path.");
  }
  const url = new URL(text.trim());
  if (url.username !== "" || url.password !== "") {
    return invalid(
      "url",
      "The URL holds a user name or password, which a read-only token would see. Send it in an Authorization header instead.",
    );
  }
  const host = hostOf(url);
  const address = fixedAddresses(host)?.[0];
  const refusal = address === undefined ? null : vetAddress(host, address, policy);
  return refusal === null ? url : invalid("url", refusal);
}

function checkHeaders(headers: readonly Header[]): Held | null {
  const tooMany = checkCount("headers", headers.length, HEADER_COUNT);
  if (tooMany) return tooMany;
  const size = headers.reduce((sum, { name, value }) => sum + name.length + value.length, 0);
  if (size > HEADER_CHARACTERS) {
    const limit = `${grouped(HEADER_CHARACTERS)} characters`;
    return outOfRange("headers", `The headers are over the limit of ${limit}. Shorten them.`);
  }
  const seen = new Set<string>();
  for (const [index, header] of headers.entries()) {
    const held = checkHeader(`headers.${index}`, header, seen);
    if (held) return held;
    seen.add(header.name.toLowerCase());
  }
  return null;
}

function checkHeader(field: string, { name, value }: Header, seen: Set<string>): Held | null {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) {
    return invalid(`${field}.name`, "Write a header's name with letters, digits and hyphens.");
  }
  if (RESERVED_HEADERS.has(name.toLowerCase())) {
    return invalid(`${field}.name`, `The header ${quote(name)} is Duly's to set. Remove it.`);
  }
  if (seen.has(name.toLowerCase())) {
    return invalid(`${field}.name`, `${quote(name)} is given twice. Join its values with a comma.`);
  }
  if (/^[\t -~]*$/.test(value)) return null;
  return invalid(
    `${field}.value`,
    `The value of ${quote(name)} holds a line break or a character outside ASCII. Remove or encode it.`,
  );
}
