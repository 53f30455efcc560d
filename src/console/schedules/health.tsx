// Whether a schedule's work gets done: the reason if not, and its recent runs.
import type { VNode } from "preact";
import { spanText } from "../../base/words.js";
import type { Event, Schedule } from "../../client/index.js";
import { RunTimesDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { milliseconds, timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { plural, STATUSES } from "../lib/words.js";
import { Chart } from "../ui/chart.js";
import { Await, Card } from "../ui/page.js";
import { Badge, Sentence } from "../ui/values.js";

/** An active schedule that is in trouble is not shown as a green "Active". */
export function StateBadges({ schedule: { state, health } }: { schedule: Schedule }): VNode {
  return (
    <>
      {(state !== "ACTIVE" || health === "OK") && <Badge of={state} />}{" "}
      {health !== "OK" && <Badge of={health} />}
    </>
  );
}

/** Its oldest problem or, while it has none, the failure that a retry is to mend. */
export function Reason({ schedule: { problems, healthInWords } }: { schedule: Schedule }): VNode {
  const message = problems[0]?.message ?? healthInWords;
  return (
    <>
      {message && (
        <p class="hint reason">
          <Sentence of={message} />
        </p>
      )}
    </>
  );
}

/** Oldest on the left. A failure is taller too, so that colour is not the only sign. */
export function RunStrip({ newestFirst }: { newestFirst: Pick<Event, "id" | "status">[] }): VNode {
  const kinds = Object.entries(STATUSES).flatMap(([status, word]) => {
    const { length } = newestFirst.filter((event) => event.status === status);
    return length > 0 ? `${length} ${word.toLowerCase()}` : [];
  });
  const label = `Last ${plural(newestFirst.length, "run")}: ${kinds.join(", ")}`;
  return (
    <span class="strip" role="img" aria-label={label} title={label}>
      {newestFirst.toReversed().map(({ id, status }) => (
        <span key={id} class={status} />
      ))}
    </span>
  );
}

export function RunTimes({ name }: { name: string }): VNode {
  const { zone, now } = useSession();
  const query = useQuery((client) => client.request(RunTimesDocument, { name }), name);
  const runs = query.data?.events.nodes.toReversed() ?? [];
  const between = (from?: string | null, to?: string | null): number | null =>
    from && to ? Math.max(0, milliseconds(to) - milliseconds(from)) : null;
  const chart = (
    title: string,
    series: string,
    of: (run: (typeof runs)[number]) => number | null,
  ): VNode => (
    <Card title={title}>
      <Chart
        label={`${title} of the last ${plural(runs.length, "run")}`}
        kind="bars"
        stepTitle="Due"
        series={[series]}
        format={spanText}
        steps={runs.map((run) => ({
          label: timeText(run.scheduled, zone, now),
          values: [of(run)],
          flag: run.status === "FAILED" ? "Failed" : undefined,
          href: href(["events", run.id]),
        }))}
      />
    </Card>
  );
  return (
    <Await query={query}>
      {() =>
        runs.length > 0 && (
          <div class="pair">
            {chart("Durations", "Last attempt", ({ attempts }) =>
              between(attempts.at(-1)?.startedAt, attempts.at(-1)?.finishedAt),
            )}
            {/* A backfill is late on purpose, and would dwarf the rest. */}
            {chart("Start delays", "From due to begun", ({ origin, scheduled, actual }) =>
              origin === "BACKFILL" ? null : between(scheduled, actual),
            )}
          </div>
        )
      }
    </Await>
  );
}
