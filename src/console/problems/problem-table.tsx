// What needs a person, as the server says it, each with the way to its cause and its cure.
import type { VNode } from "preact";
import { isDismissible } from "../../base/words.js";
import type { Problem, Schedule } from "../../client/index.js";
import { href } from "../lib/route.js";
import { enumText, plural } from "../lib/words.js";
import { BackfillButton } from "../schedules/backfill.js";
import { Rewind } from "../schedules/bulk-actions.js";
import { ResumeButton } from "../schedules/resume.js";
import { DialogButton } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { Table } from "../ui/table.js";
import { Sentence, Time } from "../ui/values.js";

type Row = Pick<Problem, "code" | "message" | "since"> & { schedule: Schedule | null };

/** On its own schedule's page, `oneSchedule` leaves out the name and the buttons that the page has. */
export function ProblemTable({ rows, oneSchedule }: { rows: Row[]; oneSchedule?: boolean }): VNode {
  return (
    <Table
      label="Problems"
      rows={rows}
      rowKey={({ schedule, code }) => `${schedule?.id} ${code}`}
      columns={[
        !oneSchedule && {
          title: "Schedule",
          kind: "lead",
          cell: ({ schedule }) =>
            schedule ? <a href={href(["schedules", schedule.name])}>{schedule.name}</a> : "All",
        },
        { title: "Problem", cell: ({ code }) => <ProblemBadge code={code} /> },
        {
          title: "Why",
          kind: "name",
          cell: (row) => (
            <>
              <p>
                <Sentence of={row.message} />
              </p>
              <Cause {...row} />
            </>
          ),
        },
        { title: "Since", cell: ({ since }) => <Time at={since} /> },
        { title: "Actions", kind: "actions", cell: (row) => <Cures {...row} all={!oneSchedule} /> },
      ]}
    />
  );
}

function ProblemBadge({ code }: { code: string }): VNode {
  const tone = ["FAILED", "STALLED", "DATABASE"].includes(code) ? "bad" : "warn";
  return <span class={`badge ${tone}`}>{enumText(code)}</span>;
}

function Cause({ code, message, schedule }: Row): VNode | null {
  if (!schedule) return null;
  const { name, definition } = schedule;
  if (code === "FAILED") {
    const failed = href(["schedules", name], { status: "FAILED", dismissed: "false" });
    return <a href={failed}>See what failed</a>;
  }
  const isAboutGroup = definition.group !== null && message.includes(" in the group ");
  return isAboutGroup ? <a href={href(["groups", definition.group ?? ""])}>See the group</a> : null;
}

/** A message names the mutations that would help, and each of those that needs no event is offered. */
function Cures({ code, message, schedule, all }: Row & { all: boolean }): VNode | null {
  if (!schedule) return null;
  return (
    <>
      {code === "STALLED" && message.includes("rewindSchedules") && <Rewind />}
      {all && (code === "HELD" || code === "PAUSED") && <ResumeButton schedule={schedule} />}
      {all && code === "MISSED" && message.includes("backfillSchedule") && (
        <BackfillButton
          name={schedule.name}
          stopped={["PAUSED", "HELD"].includes(schedule.state)}
        />
      )}{" "}
      {isDismissible({ code }) && <Dismiss schedule={schedule} />}
    </>
  );
}

function Dismiss({ schedule: { name, problems } }: { schedule: Schedule }): VNode {
  return (
    <DialogButton label="Dismiss…" title={`Dismiss the problems of ${name}?`}>
      <Form
        label="Dismiss"
        submit={(_, client) => client.dismissProblems({ schedule: name })}
        done={({ problems: { length } }) =>
          length === 0
            ? `${name} has no problem now.`
            : {
                text: `${name} still has ${plural(length, "problem")}. Only removing the cause ends that.`,
                tone: "warn",
              }
        }
      >
        <p>
          This runs nothing. It accepts the following, and what goes wrong later is reported anew.
        </p>
        {problems.filter(isDismissible).map((problem) => (
          <p key={problem.code} class="note">
            <Sentence of={problem.message} />
          </p>
        ))}
      </Form>
    </DialogButton>
  );
}
