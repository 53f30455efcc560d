import type { VNode } from "preact";
import type { RetentionReport } from "../../client/index.js";
import { count, enumText } from "../lib/words.js";
import { Card } from "../ui/page.js";
import { Table } from "../ui/table.js";

export function handleCount({ handles }: RetentionReport): number {
  return handles.reduce((sum, each) => sum + each.count, 0);
}

/** Such as "50, 0 allowed". */
export function handlesText(report: RetentionReport): string {
  const allowed = report.allowedHandles === null ? "" : `, ${count(report.allowedHandles)} allowed`;
  return count(handleCount(report)) + allowed;
}

export function OpenHandles({ report }: { report: RetentionReport }): VNode {
  return (
    <Card title="Left open">
      <Table
        label="Handles"
        rows={report.handles}
        rowKey={({ kind, openedAt }) => `${kind} ${openedAt}`}
        columns={[
          { title: "Kind", kind: "lead", cell: ({ kind }) => enumText(kind) },
          {
            title: "Opened at",
            cell: ({ openedAt }) =>
              openedAt === null ? <span class="muted">Not known</span> : <code>{openedAt}</code>,
          },
          { title: "Count", kind: "number", cell: (handles) => count(handles.count) },
        ]}
      />
    </Card>
  );
}
