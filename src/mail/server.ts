// Reads an smtp:// or smtps:// URL. Only the operator gives one, so its host may be a private one.
import { unescape } from "node:querystring";
import ipaddr from "ipaddr.js";
import { SetupError } from "../base/errors.js";
import { quote } from "../base/held.js";
import { isMailAddress, MOST_RECIPIENTS } from "./address.js";

const EXAMPLE = "smtp://user:password@mail.example.com?from=duly@example.com";

export interface MailServer {
  host: string;
  port: number;
  /** True for smtps://, which begins with TLS. An smtp:// connection changes to it by STARTTLS. */
  startsWithTls: boolean;
  isLoopback: boolean;
  signIn: { user: string; pass: string } | null;
  from: { name: string; address: string };
  /** The addresses in the URL's `to`, which only alerts use. */
  to: string[];
}

export function isMailUrl(text: string): boolean {
  return /^smtps?:/i.test(text.trim());
}

/**
 * Throws a SetupError that names `setting`, such as `DULY_SMTP`. No message repeats the URL,
 * since it may hold a password.
 */
export function readMailServer(text: string, setting: string): MailServer {
  const refuse = (reason: string): SetupError => new SetupError(`Cannot use ${setting}. ${reason}`);
  const url = isMailUrl(text) ? URL.parse(text) : null;
  if (!url?.hostname || url.pathname.length > 1 || url.hash !== "") {
    throw refuse(
      `Write it like ${EXAMPLE}. In a password, write / as %2F, ? as %3F, # as %23 and % as %25.`,
    );
  }
  // A plus sign is common in an address, so it does not stand for a space here.
  const query = new URLSearchParams(url.search.replaceAll("+", "%2B"));
  if ([...query.keys()].some((key) => key !== "from" && key !== "to")) {
    throw refuse("Its query may only have from and to.");
  }
  const from = readSender(query.get("from") ?? "");
  if (!from) throw refuse(`It needs the sender's address as from, like ${EXAMPLE}.`);
  const to = query.getAll("to").flatMap((list) => list.split(",").map((each) => each.trim()));
  const wrong = to.find((address) => !isMailAddress(address));
  if (wrong !== undefined) throw refuse(`${quote(wrong)} in its to is not an e-mail address.`);
  if (to.length > MOST_RECIPIENTS) {
    throw refuse(`Its to is over the limit of ${MOST_RECIPIENTS} addresses. Use a mailing list.`);
  }
  if ((url.username === "") !== (url.password === "")) {
    throw refuse("Give both a user name and a password, or neither.");
  }
  const host = url.hostname.replace(/^\[|\]$/g, "").toLowerCase();
  const startsWithTls = url.protocol === "smtps:";
  return {
    host,
    port: Number(url.port || (startsWithTls ? 465 : 587)),
    startsWithTls,
    isLoopback:
      host === "localhost" || (ipaddr.isValid(host) && ipaddr.process(host).range() === "loopback"),
    signIn: url.username ? { user: unescape(url.username), pass: unescape(url.password) } : null,
    from,
    to,
  };
}

/** Takes `duly@example.com` or `Duly <duly@example.com>`. */
function readSender(text: string): MailServer["from"] | null {
  const [, name = "", address = text] = /^([^<>\p{Cc}]*)<(.*)>$/u.exec(text.trim()) ?? [];
  return isMailAddress(address.trim()) ? { name: name.trim(), address: address.trim() } : null;
}
