// The parts of a PostgreSQL URL. Unlike other URLs, one may have several hosts, or none.
import { SetupError } from "../../base/errors.js";

/** What comes before the hosts, the hosts, and what comes after. */
const AROUND_HOSTS = /^([^/]*\/\/(?:[^/?#]*@)?)([^/?#]*)(.*)$/s;
const HOST_AND_PORT = /^(\[[^\]]*\]|[^:]*)(?::(\d*))?$/;

export interface UrlParts {
  /** Its own host is a placeholder. */
  url: URL;
  /** As they are written. Either part may be empty. */
  hosts: { host: string; port: string }[];
}

export function splitUrl(location: string): UrlParts {
  // The driver takes a `%` that begins no escape for itself, as in a password.
  const escaped = location.trim().replace(/%(?![\da-f]{2})/gi, "%25");
  const [, before = "", hosts = "", after = ""] = AROUND_HOSTS.exec(escaped) ?? [];
  const url = URL.parse(`${before}localhost${after}`);
  if (!url || hasUnescapedPassword(url)) throw unreadable();
  return {
    url,
    hosts: hosts.split(",").map((text) => {
      const [, host, port = ""] = HOST_AND_PORT.exec(text) ?? [];
      if (host === undefined) throw unreadable();
      return { host, port };
    }),
  };
}

/** The schema that Duly keeps to, and a label for the database that is safe to print. */
export function readPostgresUrl(location: string): { label: string; schema: string } {
  const { url, hosts } = splitUrl(location);
  const schema = url.searchParams.get("schema") ?? "duly";
  if (!/^[a-z_][a-z0-9_]{0,49}$/.test(schema)) {
    throw new SetupError(
      "The schema in the PostgreSQL URL must be at most 50 lower-case letters, digits and underscores.",
    );
  }
  const written = hosts.map(({ host, port }) => (port ? `${host}:${port}` : host)).join();
  return { label: `postgres://${url.searchParams.get("host") ?? written}${url.pathname}`, schema };
}

function unreadable(): SetupError {
  return new SetupError(
    "The PostgreSQL URL cannot be read. Write it as postgres://user:password@host:5432/database, with any / ? # or @ in the password as %2F %3F %23 or %40.",
  );
}

/**
 * An unescaped `/`, `?` or `#` ends the host early, and the rest of the password is read as what
 * follows it. The real host's `@` then turns up there, where few URLs have reason for one.
 */
function hasUnescapedPassword({
  username,
  pathname,
  search,
  searchParams,
  hash,
  href,
}: URL): boolean {
  const isDatabaseName = username !== "" && /^\/[^/:]*$/.test(pathname);
  if (pathname.includes("@") && !isDatabaseName) return true;
  if (hash.includes("@") || [...searchParams.keys()].some((key) => key.includes("@"))) return true;
  const isKnownValue = /[?&](user|password|application_name|ssl\w+)=[^&]*@/.test(href);
  return search.includes("@") && pathname === "" && !isKnownValue;
}
