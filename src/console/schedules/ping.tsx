// Shows how the other machine reports to a ping schedule.
import type { VNode } from "preact";
import { crontabLine, pingUrl } from "../../base/ping-words.js";
import type { Schedule } from "../../client/index.js";
import { Card, Facts } from "../ui/page.js";

export function PingCard({ of }: { of: Schedule["definition"] }): VNode | null {
  const ping = of.action?.ping;
  if (!ping) return null;
  const url = ping.secret && pingUrl(new URL("graphql", location.href).href, ping.secret);
  return (
    <Card title="Ping">
      {url ? (
        <>
          <Facts
            of={{
              URL: <code class="note">{url}</code>,
              "For a crontab": <code class="note">{crontabLine(url, of.cadence.cron)}</code>,
            }}
          />
          <p class="muted">
            Anyone who has this URL can report for the job. Each ping is due within {of.timeout} of
            its trigger.
          </p>
        </>
      ) : (
        <p class="muted">The URL is a secret, so it is withheld from a read-only token.</p>
      )}
    </Card>
  );
}
