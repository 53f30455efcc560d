// A ping's address and a crontab line that reports to it, for the console and the command line.

/** `server` is where the reader reaches Duly or its `/graphql`, which may be under a proxy's prefix. */
export function pingUrl(server: string, secret: string): string {
  const { origin, pathname } = new URL(server);
  return `${origin}${pathname.replace(/\/(graphql\/?)?$/, "")}/ping/${secret}`;
}

/** Where the schedule has no plain cron line, the reader fills in the times. */
export function crontabLine(url: string, cron: string | null): string {
  const times = cron?.trim().split(/\s+/).length === 5 ? cron.trim() : "MINUTE HOUR * * *";
  // cron ends a command at a bare %, and the shell must not read the address.
  const address = url.replace(/[^\w:/.-]/g, "\\$&");
  return `${times} your-command; curl -fsS -m 10 --retry 5 -o /dev/null ${address}/$?`;
}
