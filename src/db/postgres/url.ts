import { SetupError } from "../../base/errors.js";

/** What Duly itself reads from a PostgreSQL URL. The driver reads the rest. */
export interface PostgresUrl {
  /** Safe to print. */
  label: string;
  schema: string;
}

export function readPostgresUrl(location: string): PostgresUrl {
  // A socket's URL may have a user and no host, which `URL` refuses.
  const url = URL.parse(location) ?? URL.parse(location.replace("@/", "@localhost/"));
  if (!url || hasUnescapedPassword(url)) {
    throw new SetupError(
      "The PostgreSQL URL cannot be read. Write it as postgres://user:password@host:5432/database, with any / ? # or @ in the password as %2F %3F %23 or %40.",
    );
  }
  const schema = url.searchParams.get("schema") ?? "duly";
  if (!/^[a-z_][a-z0-9_]{0,49}$/.test(schema)) {
    throw new SetupError(
      "The schema in the PostgreSQL URL must be at most 50 lower-case letters, digits and underscores.",
    );
  }
  return { label: `postgres://${url.searchParams.get("host") ?? url.host}${url.pathname}`, schema };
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
