// The settings that suit each kind of job, with a button that enters them.
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { ADVICE_BY_JOB } from "../../base/advice-words.js";
import { enumText } from "../lib/words.js";
import { FormContext } from "../ui/form.js";
import { Table } from "../ui/table.js";
import { withSettingLabels } from "./settings.js";

export function Advice(): VNode {
  const { set } = useContext(FormContext);
  return (
    <details>
      <summary>Which settings suit my job?</summary>
      <Table
        label="Settings by job"
        labelled
        rows={ADVICE_BY_JOB}
        rowKey={({ job }) => job}
        columns={[
          { title: "Job", kind: "lead", cell: ({ job }) => job },
          { title: "Missed triggers", cell: ({ settings }) => enumText(settings.catchUp) },
          { title: "Overlap", cell: ({ settings }) => enumText(settings.overlap) },
          { title: "If interrupted", cell: ({ settings }) => enumText(settings.onInterrupt) },
          { title: "Also", cell: ({ also }) => withSettingLabels(also) },
          {
            title: "Actions",
            kind: "actions",
            cell: ({ job, settings }) => (
              <button
                type="button"
                aria-label={`Use for ${job.toLowerCase()}`}
                onClick={() => set(settings)}
              >
                Use
              </button>
            ),
          },
        ]}
      />
    </details>
  );
}
