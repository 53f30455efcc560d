// Reads a PostgreSQL URL as libpq, and so `psql`, does, and rewrites it as URLs that mean the same
// to the driver. The driver knows one host and one way to encrypt, and passes over parameters that
// it lacks, so whatever it cannot be made to do is refused here by name.
import { accessSync, constants } from "node:fs";
import { unescape } from "node:querystring";
import { codeOf, SetupError } from "../../base/errors.js";
import { quote } from "../../base/held.js";
import { splitUrl, type UrlParts } from "./url.js";

const MOST_HOSTS = 16;
const FILES = ["sslrootcert", "sslcert", "sslkey"];

/** The values that Duly can honour. `no-verify` is the driver's own. */
const CHOICES: Record<string, string[]> = {
  sslmode: ["disable", "allow", "prefer", "require", "verify-ca", "verify-full", "no-verify"],
  sslnegotiation: ["postgres", "direct"],
  sslcertmode: ["allow"],
  sslcompression: ["0", "1"],
  sslsni: ["1"],
  ssl_min_protocol_version: ["TLSv1", "TLSv1.1", "TLSv1.2"],
  channel_binding: ["disable", "prefer", "require"],
  gssencmode: ["disable", "prefer"],
  target_session_attrs: ["any", "read-write", "primary"],
  pooler: ["session", "transaction"],
};
/** Each would change where Duly connects or whom it trusts. A misspelt `sslmode` is among them. */
const UNSUPPORTED =
  /^(ssl.|tls|require|oauth_|scram_|(hostaddr|service|servicefile|passfile|replication)$)/i;

export interface ConnectionSettings {
  /** The driver's URLs, in the order in which to try them. */
  routes: string[];
  hasSeveralHosts: boolean;
  enableChannelBinding: boolean;
  /** The URL says that a pooler, if there is one, gives each client a session of its own. */
  hasOwnSessions: boolean;
  /** Set where the URL checks less of the certificate than the driver would by itself. */
  warning: string | null;
}

export function readConnectionSettings(
  location: string,
  env: NodeJS.ProcessEnv = process.env,
): ConnectionSettings {
  const parts = splitUrl(location);
  const given = new Map([...parts.url.searchParams].filter(([, value]) => value !== ""));
  for (const [name, value] of given) checkParameter(name, value);
  const { modes, warning } = encryptionOf(given, env);
  const isBound = given.get("channel_binding") === "require";
  // The driver binds where the server offers it, but cannot insist. A checked certificate does that job.
  if (isBound && !modes.every((mode) => mode.startsWith("verify-"))) {
    throw refusal("channel_binding=require needs a checked certificate. Add sslmode=verify-full");
  }
  const addresses = addressesOf(parts, given, env);
  return {
    routes: addresses.flatMap((address) =>
      // libpq never encrypts a Unix socket.
      (address.host.startsWith("/") ? ["disable"] : modes).map((mode) =>
        driverUrl(parts.url, given, address, mode),
      ),
    ),
    hasSeveralHosts: addresses.length > 1,
    enableChannelBinding: isBound,
    hasOwnSessions: given.get("pooler") === "session",
    warning,
  };
}

type Parameters = ReadonlyMap<string, string>;

function checkParameter(name: string, value: string): void {
  const choices = Object.hasOwn(CHOICES, name) ? CHOICES[name] : undefined;
  if (choices) {
    if (choices.includes(value)) return;
    throw refusal(`${name} cannot be ${quote(value)}. Use one of ${choices.join(", ")}`);
  }
  if (FILES.includes(name)) {
    try {
      if (name !== "sslrootcert" || value !== "system") accessSync(value, constants.R_OK);
    } catch (error) {
      throw refusal(`the file of ${name} cannot be read (${codeOf(error)})`);
    }
  } else if (UNSUPPORTED.test(name)) throw refusal(`${quote(name)} is not supported. Take it out`);
}

/** The values of `sslmode` to try in turn, each with libpq's meaning. */
function encryptionOf(
  given: Parameters,
  env: NodeJS.ProcessEnv,
): { modes: string[]; warning: string | null } {
  const mode = given.get("sslmode") ?? impliedMode(given) ?? (env.PGSSLMODE || "disable");
  checkParameter("sslmode", mode);
  const authority = given.get("sslrootcert");
  if (authority === "system" && mode !== "verify-full")
    throw refusal("sslrootcert=system needs sslmode=verify-full");
  // The driver's way to ask for libpq's meanings, so whoever wrote it knows what they are.
  const isMeant = given.get("uselibpqcompat") === "true";
  const weaker = (modes: string[], advice: string): ReturnType<typeof encryptionOf> => ({
    modes,
    warning: isMeant ? null : `As in psql, sslmode=${mode} ${advice}`,
  });
  const encrypted = authority ? "verify-ca" : "require";
  const unchecked =
    "may connect without encryption or a check of the certificate. Use verify-full, or else no-verify or disable";
  switch (mode) {
    case "allow":
      return weaker(["disable", encrypted], unchecked);
    case "prefer":
      return weaker([encrypted, "disable"], unchecked);
    case "require":
      // Unlike libpq, check the certificate. Hosted databases hand out URLs with `require`, and
      // earlier releases checked it.
      return { modes: [isMeant ? encrypted : "verify-full"], warning: null };
    case "verify-ca":
      // Anyone can get a public authority's certificate, so then only the name proves anything.
      if (!authority) return { modes: ["verify-full"], warning: null };
      return weaker(
        ["verify-ca"],
        "does not check the certificate's host name. Use verify-full, or add uselibpqcompat=true if you mean it",
      );
    case "no-verify":
      return { modes: ["require"], warning: null };
    default:
      return { modes: [mode], warning: null };
  }
}

/** What the driver's `ssl`, or another parameter of TLS, asks for where there is no `sslmode`. */
function impliedMode(given: Parameters): string | undefined {
  if (FILES.some((name) => given.has(name))) return "verify-full";
  const ssl = given.get("ssl");
  if (ssl === "0" || ssl === "false") return "disable";
  if (ssl === "no-verify") return ssl;
  return ssl || given.get("sslnegotiation") === "direct" ? "verify-full" : undefined;
}

interface Address {
  host: string;
  port: string;
}

function addressesOf({ hosts }: UrlParts, given: Parameters, env: NodeJS.ProcessEnv): Address[] {
  const listOf = (part: keyof Address, variable = ""): string[] =>
    (given.get(part) ?? (unescape(hosts.map((each) => each[part]).join()) || variable)).split(",");
  const [names, ports] = [listOf("host", env.PGHOST), listOf("port", env.PGPORT)];
  if (names.length > MOST_HOSTS) throw refusal(`there may be at most ${MOST_HOSTS} hosts`);
  if (ports.length !== 1 && ports.length !== names.length)
    throw refusal("give one port, or one for each host");
  return names.map((name, index) => {
    const port = (ports[index] ?? ports[0]) || "5432";
    if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535)
      throw refusal("a port must be a number from 1 to 65535");
    return { host: name.replace(/^\[(.*)\]$/, "$1") || "localhost", port };
  });
}

function driverUrl(original: URL, given: Parameters, address: Address, sslmode: string): string {
  const url = new URL(original);
  // The driver leaves an escaped `@` or `/` in the name as it is.
  url.pathname = `/${encodeURI(given.get("dbname") ?? unescape(url.pathname.slice(1)))}`;
  const parameters = new URLSearchParams({
    ...Object.fromEntries(given),
    ...address,
    sslmode,
    uselibpqcompat: "true",
  });
  // Node's own authorities stand for the system's.
  parameters.delete("sslrootcert", "system");
  if (sslmode === "disable") parameters.delete("sslnegotiation");
  url.search = parameters.toString();
  return url.href;
}

function refusal(reason: string): SetupError {
  return new SetupError(`In the PostgreSQL URL, ${reason}.`);
}
