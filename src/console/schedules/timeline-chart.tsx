import type { VNode } from "preact";
import type { Trigger } from "../../client/index.js";
import { go } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { type Instant, milliseconds, timeText } from "../lib/time.js";
import { useWidth } from "../lib/use-width.js";
import { OUTCOMES, plural, SKIP_REASONS } from "../lib/words.js";
import { extent, missedRuns, ticks } from "./timeline-layout.js";
import { Mark } from "./timeline-mark.js";

const LEFT = 36;
const DUE_Y = 52;
const RAN_Y = 124;
const HEIGHT = 166;
const LETTER_WIDTH = 6.2;

/** Two lanes: when each trigger was due, and when it ran. A slanted line is a late start. */
export function TimelineChart({ triggers }: { triggers: Trigger[] }): VNode {
  const { now, zone } = useSession();
  const [frame, width] = useWidth();

  const [from, to] = extent(triggers, now);
  const x = (at: Instant): number =>
    LEFT + ((Math.min(milliseconds(at), to) - from) / (to - from)) * (width - LEFT - 6);
  const spacing = (width - LEFT) / triggers.length;
  const scale = Math.max(0.3, Math.min(1, spacing / 15));
  // Replayed events can begin together, and a failure must not be drawn over.
  const failuresLast = triggers.toSorted(
    (a, b) => Number(a.event?.status === "FAILED") - Number(b.event?.status === "FAILED"),
  );
  const pad = Math.min(spacing * 0.4, 14);

  return (
    <div ref={frame} class="timeline">
      <svg
        width={width}
        height={HEIGHT}
        role="img"
        aria-label={`${plural(triggers.length, "trigger")} on a time axis. The table below lists them.`}
      >
        {ticks(from, to, zone, Math.max(4, width / 90)).map(({ at, label }) => (
          <g key={at}>
            <line class="grid" x1={x(at)} x2={x(at)} y1={DUE_Y - 14} y2={RAN_Y + 16} />
            {x(at) < width - 24 && (
              <text x={x(at)} y={HEIGHT - 8} text-anchor="middle">
                {label}
              </text>
            )}
          </g>
        ))}
        {missedRuns(triggers).map(({ first, last }) => {
          const [left, right] = [x(first.scheduled) - pad, x(last.scheduled) + pad];
          const label = first.skipReason ? SKIP_REASONS[first.skipReason] : "undecided";
          return (
            <g key={first.scheduled}>
              <rect
                class={`band ${first.outcome}`}
                x={left}
                y={DUE_Y - 13}
                width={right - left}
                height={26}
                rx={6}
              />
              {right - left + 16 > label.length * LETTER_WIDTH && (
                <text x={(left + right) / 2} y={DUE_Y - 20} text-anchor="middle">
                  {label}
                </text>
              )}
            </g>
          );
        })}
        {Object.entries({ Due: DUE_Y, Ran: RAN_Y }).map(([lane, y]) => (
          <g key={lane}>
            <text x={0} y={y + 4}>
              {lane}
            </text>
            <line class="lane" x1={LEFT} x2={width} y1={y} y2={y} />
          </g>
        ))}
        {now >= from && now <= to && (
          <g>
            <line class="now" x1={x(now)} x2={x(now)} y1={18} y2={RAN_Y + 16} />
            <text class="now-label" x={Math.min(x(now), width - 14)} y={12} text-anchor="middle">
              now
            </text>
          </g>
        )}
        {failuresLast.map(({ scheduled, outcome, skipReason, event }) => (
          <g
            key={scheduled}
            class={event ? "trigger opens" : "trigger"}
            data-outcome={outcome}
            onClick={() => event && go(["events", event.id])}
          >
            <title>
              {`${timeText(scheduled, zone)}: ${OUTCOMES[outcome]}${skipReason ? `, ${SKIP_REASONS[skipReason]}` : ""}${event?.actual ? `. Began ${timeText(event.actual, zone)}` : ""}`}
            </title>
            <circle class="target" cx={x(scheduled)} cy={DUE_Y} r={10 * scale} />
            {event?.actual && (
              <>
                <line
                  class={`link ${outcome}`}
                  stroke-width={1.5 * scale}
                  x1={x(scheduled)}
                  y1={DUE_Y}
                  x2={x(event.actual)}
                  y2={RAN_Y}
                />
                {milliseconds(event.actual) <= to && (
                  <Mark
                    outcome={
                      event.status === "FAILED"
                        ? "FAILED"
                        : outcome === "ON_TIME"
                          ? outcome
                          : "REPLAYED"
                    }
                    x={x(event.actual)}
                    y={RAN_Y}
                    scale={scale * (event.status === "FAILED" ? 1.1 : 0.75)}
                  />
                )}
              </>
            )}
            <Mark
              outcome={event?.status === "FAILED" && !event.actual ? "FAILED" : outcome}
              x={x(scheduled)}
              y={DUE_Y}
              scale={scale}
            />
          </g>
        ))}
      </svg>
    </div>
  );
}
