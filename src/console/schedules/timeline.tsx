import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Trigger, TriggerOutcome } from "../../client/index.js";
import { href, oneOf, setParams } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { fromWallTime, readInstant } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { count, OUTCOMES, SKIP_EXPLANATIONS } from "../lib/words.js";
import { Picker } from "../ui/controls.js";
import { Await, Card, Empty } from "../ui/page.js";
import { Table } from "../ui/table.js";
import { Badge, Time } from "../ui/values.js";
import { isAhead, SkipButton, Upcoming } from "./skip.js";
import { TimelineChart } from "./timeline-chart.js";
import { justAfter, loadTimeline, missedRuns } from "./timeline-layout.js";
import { MarkIcon } from "./timeline-mark.js";

const SIZES = { "24": "24 triggers", "100": "100 triggers", "400": "400 triggers" };
const RUNS_EXPLAINED = 4;

export function Timeline({ name, params }: { name: string; params: URLSearchParams }): VNode {
  const { zone } = useSession();
  const size = oneOf(SIZES, params.get("size")) ?? "24";
  const range = {
    size: Number(size),
    from: readInstant(params.get("from")),
    until: readInstant(params.get("until")),
  };
  const query = useQuery((client) => loadTimeline(client, name, range), [name, range]);
  const { triggers = [], hasEarlier, hasLater } = query.data ?? {};
  const [first, last] = [triggers[0], triggers.at(-1)];
  const show = (where: { from?: string | null; until?: string }): void =>
    setParams({ from: null, until: null, ...where });

  const controls = (
    <>
      <input
        type="date"
        aria-label="Go to a day"
        max="9999-01-01"
        onChange={(event) => show({ from: fromWallTime(event.currentTarget.value, zone) })}
      />
      <Picker
        label="Triggers shown"
        value={size}
        options={SIZES}
        onPick={(value) => setParams({ size: value })}
      />
      <span class="row">
        <button
          type="button"
          disabled={!hasEarlier}
          onClick={() => show({ until: first?.scheduled ?? range.from })}
        >
          Earlier
        </button>
        <button type="button" disabled={!range.from && !range.until} onClick={() => show({})}>
          Now
        </button>
        <button
          type="button"
          disabled={!hasLater}
          onClick={() => show({ from: last ? justAfter(last.scheduled) : range.until })}
        >
          Later
        </button>
      </span>
    </>
  );
  return (
    <Card title="Timeline" actions={controls}>
      <Await query={query}>
        {() =>
          first && last ? (
            <>
              <figure>
                <TimelineChart triggers={triggers} />
                <figcaption class="legend">
                  {Object.entries(OUTCOMES).map(([outcome, label]) => (
                    <span key={outcome}>
                      <MarkIcon outcome={outcome as TriggerOutcome} /> {label}
                    </span>
                  ))}
                  <span>
                    <MarkIcon outcome="FAILED" /> Failed
                  </span>
                  <span class="range muted">
                    <Time at={first.scheduled} /> to <Time at={last.scheduled} />, {zone}
                  </span>
                </figcaption>
              </figure>
              <Skips triggers={triggers} />
              <Upcoming triggers={triggers} />
              <TriggerTable triggers={triggers} />
            </>
          ) : (
            <Empty title="No triggers here" />
          )
        }
      </Await>
    </Card>
  );
}

function Skips({ triggers }: { triggers: Trigger[] }): VNode | null {
  const { now } = useSession();
  const runs = missedRuns(triggers.filter((trigger) => !isAhead(trigger, now)))
    .filter((run) => run.first.skipReason)
    .slice(-RUNS_EXPLAINED);
  if (runs.length === 0) return null;
  return (
    <ul class="skips">
      {runs.map(({ first, last, length }) => (
        <li key={first.scheduled}>
          <MarkIcon outcome="SKIPPED" /> {count(length)} skipped, <Time at={first.scheduled} />
          {length > 1 && (
            <>
              {" "}
              to <Time at={last.scheduled} />
            </>
          )}
          : {first.skipReason && SKIP_EXPLANATIONS[first.skipReason]}.
        </li>
      ))}
    </ul>
  );
}

function TriggerTable({ triggers }: { triggers: Trigger[] }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>These triggers as a table</summary>
      {open && (
        <Table
          label="Triggers"
          rows={triggers}
          rowKey={(trigger) => trigger.scheduled}
          columns={[
            {
              title: "Due",
              kind: "lead",
              cell: (trigger) => <Time at={trigger.scheduled} weekday />,
            },
            {
              title: "Outcome",
              cell: ({ outcome, skipReason }) => (
                <>
                  <MarkIcon outcome={outcome} /> {OUTCOMES[outcome]}
                  {skipReason && `: ${SKIP_EXPLANATIONS[skipReason]}`}
                </>
              ),
            },
            { title: "Began", cell: ({ event }) => <Time at={event?.actual ?? null} /> },
            {
              title: "Event",
              cell: ({ event }) =>
                event && (
                  <a href={href(["events", event.id])}>
                    <Badge of={event.status} />
                  </a>
                ),
            },
            {
              title: "Actions",
              kind: "actions",
              cell: (trigger) => <SkipButton trigger={trigger} />,
            },
          ]}
        />
      )}
    </details>
  );
}
