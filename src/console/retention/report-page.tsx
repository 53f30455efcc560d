import type { VNode } from "preact";
import type { RetentionReport } from "../../client/index.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { bytes, comparedBytes, count } from "../lib/words.js";
import { Await, Card, Facts, NotFound, Page } from "../ui/page.js";
import { Table } from "../ui/table.js";
import { Time, Warnings } from "../ui/values.js";
import { MEASURES } from "./check-fields.js";
import { handlesText, OpenHandles } from "./handles.js";
import { HistoryChart } from "./history-chart.js";

export function ReportPage({ id }: { id: string }): VNode {
  const query = useQuery((client) => client.retentionReport({ id }), id, "slow");
  return (
    <Await query={query}>
      {(report) => (report ? <Report report={report} /> : <NotFound noun="report" />)}
    </Await>
  );
}

function Report({ report }: { report: RetentionReport }): VNode {
  const size = (value: number | null): string | null => (value === null ? null : bytes(value));
  return (
    <Page
      title={report.task ?? "Report"}
      parent={{ label: "Retention", href: href(["retention"]) }}
      badge={<Verdict report={report} />}
    >
      <Card>
        <Allowance report={report} />
        <p>{report.inWords}</p>
        <Warnings of={report} />
        <Facts
          of={{
            Measure: MEASURES[report.measure],
            Cycles: count(report.cycles),
            "Runs in all": report.totalRuns !== null && count(report.totalRuns),
            Buffers: size(report.bufferBytes),
            Heap: size(report.heapBytes),
            "Growth while settling": size(report.settlingBytes),
            "Handles left open": handlesText(report),
            Checked: <Time at={report.checkedAt} />,
            Node: report.nodeVersion,
          }}
        />
      </Card>
      {report.handles.length > 0 && <OpenHandles report={report} />}
      <Card title="What holds it">
        {report.retainers.length > 0 ? (
          <Table
            label="Paths"
            rows={report.retainers}
            rowKey={({ path }) => path.join("\n")}
            columns={[
              {
                title: "Path",
                kind: "lead",
                cell: ({ path }) => (
                  <ol class="path">
                    {path.map((step, index) => (
                      <li key={index}>
                        <code>{step}</code>
                      </li>
                    ))}
                  </ol>
                ),
              },
              { title: "Objects", kind: "number", cell: (retainer) => count(retainer.objects) },
              { title: "Bytes", kind: "number", cell: (retainer) => count(retainer.bytes) },
            ]}
          />
        ) : (
          <p class="muted">No path to growing memory was found.</p>
        )}
      </Card>
      {report.task !== null && <HistoryChart task={report.task} />}
    </Page>
  );
}

export function Verdict({ report }: { report: RetentionReport }): VNode {
  if (!report.withinAllowance) return <span class="badge bad">Over allowance</span>;
  if (report.warnings.length > 0) return <span class="badge warn">Within, with a warning</span>;
  return <span class="badge good">Within allowance</span>;
}

/** The retained bytes as a bar, with a notch at the allowance. */
export function Allowance({
  report: { retainedBytes, allowedBytes },
}: {
  report: RetentionReport;
}): VNode {
  const [retained, allowed] = comparedBytes(retainedBytes, allowedBytes);
  const full = Math.max(retainedBytes, allowedBytes, 1) * 1.05;
  const share = (value: number): string => `${(100 * value) / full}%`;
  return (
    <div class="allowance">
      <span>
        <strong>{retained}</strong> <span class="muted">retained, {allowed} allowed</span>
      </span>
      <svg aria-hidden="true">
        <rect class="track" y="25%" width="100%" height="50%" rx={3} />
        <rect
          class={retainedBytes > allowedBytes ? "over" : "within"}
          y="25%"
          width={share(retainedBytes)}
          height="50%"
          rx={3}
        />
        <rect class="notch" x={share(allowedBytes)} width={2} height="100%" />
      </svg>
    </div>
  );
}
