import type { VNode } from "preact";
import type { RetentionCheckInput, RetentionMeasure } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { byteCount, json, text, type Values, whole } from "../lib/values.js";
import { SelectField, TextField } from "../ui/fields.js";

export const MEASURES: Record<string, string> = {
  BUFFERS: "Buffers",
  HEAP_AND_BUFFERS: "Heap and buffers",
};

export function TaskField({ name }: { name: string }): VNode {
  const tasks = useQuery((client) => client.tasks(), null, "slow").data;
  const none =
    useSession().prefix === null
      ? "This server has no tasks. Start it with --tasks and a folder of task files."
      : "This token has no tasks.";
  return (
    <SelectField
      name={name}
      label="Task name"
      blank="Choose…"
      options={Object.fromEntries((tasks ?? []).map((task) => [task, task]))}
      hint={tasks?.length === 0 ? none : undefined}
    />
  );
}

export function CheckFields({ prefix }: { prefix: string }): VNode {
  return (
    <>
      <div class="fields">
        <TaskField name={`${prefix}task`} />
        <SelectField name={`${prefix}measure`} label="Measure" blank="Choose…" options={MEASURES} />
        <TextField name={`${prefix}cycles`} label="Cycles" hint="Runs in the measured round." />
        <TextField
          name={`${prefix}allowedBytes`}
          label="Allowed bytes"
          hint="For the whole round, such as 0 or 4KiB."
        />
        <TextField
          name={`${prefix}allowedHandles`}
          label="Allowed handles"
          hint="Optional. Open files, sockets, timers and such. Left empty, they only warn."
        />
      </div>
      <TextField
        code
        lines={2}
        name={`${prefix}payload`}
        label="Payload for the check"
        hint="Optional JSON."
      />
    </>
  );
}

export function checkInput(values: Values, prefix: string): RetentionCheckInput {
  return {
    task: values[`${prefix}task`] ?? "",
    measure: text<RetentionMeasure>(values, `${prefix}measure`),
    cycles: whole(values, `${prefix}cycles`),
    allowedBytes: byteCount(values, `${prefix}allowedBytes`),
    allowedHandles: whole(values, `${prefix}allowedHandles`),
    payload: json(values, `${prefix}payload`),
  };
}
