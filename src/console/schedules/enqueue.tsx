// The button that gives a schedule on demand a job.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IfExists } from "../../client/index.js";
import { useSession } from "../lib/session.js";
import { timeText } from "../lib/time.js";
import { isHeld, json, text } from "../lib/values.js";
import { DialogButton } from "../ui/dialog.js";
import { InstantField, SelectField, TextField } from "../ui/fields.js";
import { Form } from "../ui/form.js";
import { stoppedNotice, withStopped } from "./stopped-notice.js";

/** `randomUUID` is missing from a page that is served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

export function EnqueueButton({ name }: { name: string }): VNode {
  const { zone } = useSession();
  // It changes only after a reply, so that pressing again after a lost one adds no second job.
  const [spareKey, setSpareKey] = useState(randomKey);
  return (
    <DialogButton label="Enqueue…" title={`Enqueue a job for ${name}`}>
      <Form
        label="Enqueue"
        submit={async (values, client) => {
          const at = text(values, "jobs.0.at");
          const key = text(values, "jobs.0.key") ?? spareKey;
          const result = await client.enqueue({
            schedule: name,
            jobs: [{ payload: json(values, "jobs.0.payload"), at, key }],
            ifExists: text<IfExists>(values, "ifExists"),
          });
          if (isHeld(result))
            return { ...result, message: result.message.replace("In job 1: ", "") };
          setSpareKey(randomKey());
          return withStopped(client, name, { ...result, at });
        }}
        done={(result) => {
          if (result.kept > 0) return "A job has this key already, and stays as it is.";
          const when = result.at ? ` for ${timeText(result.at, zone)}` : "";
          const instead = result.replaced > 0 ? ", in place of the one with its key" : "";
          return stoppedNotice(`The job is enqueued${when}${instead}.`, result);
        }}
      >
        <TextField
          code
          lines={3}
          name="jobs.0.payload"
          label="Payload"
          hint="Optional JSON, in place of the schedule’s own."
        />
        <InstantField name="jobs.0.at" label="Due" hint="Optional. By default it runs now." />
        <TextField name="jobs.0.key" label="Key" hint="Optional: a name to find it by." />
        <SelectField
          name="ifExists"
          label="If another job has the key"
          blank="Ask"
          options={{ KEEP: "Keep that one", REPLACE: "Replace it" }}
        />
      </Form>
    </DialogButton>
  );
}
