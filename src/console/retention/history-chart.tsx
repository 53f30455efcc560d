import type { VNode } from "preact";
import type { RetentionReport } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { bytes, looksEqual, plural } from "../lib/words.js";
import { Chart, type Step } from "../ui/chart.js";
import { Await, Card } from "../ui/page.js";
import { handleCount } from "./handles.js";

const MOST_REPORTS = 50;

/** One task's latest reports, oldest first. Handles have a chart of their own, as they are no bytes. */
export function HistoryChart({ task }: { task: string }): VNode {
  const { zone, now } = useSession();
  const variables = { task, first: MOST_REPORTS };
  const query = useQuery((client) => client.retentionReports(variables), variables, "slow");
  const step = (report: RetentionReport, value: number, limit: number | null): Step => ({
    label: timeText(report.checkedAt ?? now, zone, now),
    href: href(["retention", report.id ?? ""]),
    values: [value],
    limit: limit ?? undefined,
    flag: value > (limit ?? Infinity) ? "Over allowance" : undefined,
  });
  const shared = { kind: "points", stepTitle: "Checked", limitTitle: "Allowance" } as const;
  return (
    <Card title="Over time">
      <Await query={query}>
        {({ nodes, pageInfo }) => {
          const reports = [...nodes].reverse();
          const settings = new Set(reports.map(({ cycles, measure }) => `${cycles} ${measure}`));
          const needsExact = reports.some((each) =>
            looksEqual(each.retainedBytes, each.allowedBytes),
          );
          return (
            <>
              <Chart
                {...shared}
                label="Retained bytes in each report"
                series={["Retained"]}
                format={needsExact ? (value) => plural(value, "byte") : bytes}
                steps={reports.map((each) => step(each, each.retainedBytes, each.allowedBytes))}
              />
              {reports.some((each) => each.handles.length > 0) && (
                <Chart
                  {...shared}
                  label="Handles left open in each report"
                  series={["Handles left open"]}
                  steps={reports.map((each) => step(each, handleCount(each), each.allowedHandles))}
                />
              )}
              {settings.size > 1 && (
                <p class="muted">These checks differ in their cycles or their measure.</p>
              )}
              {pageInfo.hasNextPage && <p class="muted">The latest {MOST_REPORTS} reports.</p>}
            </>
          );
        }}
      </Await>
    </Card>
  );
}
