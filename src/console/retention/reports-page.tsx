import type { VNode } from "preact";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { count } from "../lib/words.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, Table, useCursor } from "../ui/table.js";
import { Time } from "../ui/values.js";
import { CheckFields, checkInput } from "./check-fields.js";
import { handlesText } from "./handles.js";
import { Allowance, Verdict } from "./report-page.js";

export function ReportsPage(): VNode {
  const cursor = useCursor("reports");
  const variables = { first: 20, after: cursor.after };
  const query = useQuery((client) => client.retentionReports(variables), variables);
  return (
    <Page
      title="Retention"
      lead="What a task still holds in memory, or has left open, after many runs."
      actions={<RunCheck />}
    >
      <Card>
        <Await query={query}>
          {(page) => (
            <>
              {page.nodes.length > 0 ? (
                <Table
                  label="Retention reports"
                  rows={page.nodes}
                  rowKey={(report) => report.id ?? ""}
                  columns={[
                    {
                      title: "Task",
                      kind: "lead",
                      cell: (report) => (
                        <a href={href(["retention", report.id ?? ""])}>{report.task}</a>
                      ),
                    },
                    { title: "Verdict", cell: (report) => <Verdict report={report} /> },
                    { title: "Bytes", cell: (report) => <Allowance report={report} /> },
                    { title: "Handles", kind: "number", cell: handlesText },
                    { title: "Cycles", kind: "number", cell: (report) => count(report.cycles) },
                    { title: "Checked", cell: (report) => <Time at={report.checkedAt} /> },
                  ]}
                />
              ) : (
                <Empty title="No reports yet">
                  <p>
                    A check runs a task file many times in a process of its own, counts the bytes
                    that stay reachable, and names the paths that hold them. Run one here, make it a
                    schedule’s action, or use the command line:
                  </p>
                  <pre tabIndex={0}>
                    {
                      "duly check tasks/invoice.mjs --cycles 50 \\\n  --allowed-bytes 0 --measure buffers"
                    }
                  </pre>
                </Empty>
              )}
              <Pager cursor={cursor} of={page} />
            </>
          )}
        </Await>
      </Card>
    </Page>
  );
}

function RunCheck(): VNode {
  return (
    <DialogButton primary label="Run a check…" title="Check a task’s retention">
      <Form
        label="Run the check"
        submit={(values, client) => client.checkRetention({ input: checkInput(values, "") })}
        done={() => "The check is done."}
        next={(report) => href(["retention", report.id ?? ""])}
      >
        <p>
          The task really runs, side effects included: about twice the cycles that you ask for, with
          warm-up and settling.
        </p>
        <CheckFields prefix="" />
      </Form>
    </DialogButton>
  );
}
