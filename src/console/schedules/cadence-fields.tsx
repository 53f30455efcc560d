import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { text } from "../lib/values.js";
import { InstantField, RadioField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { Time } from "../ui/values.js";
import { cadenceInput } from "./schedule-values.js";

export function CadenceFields(): VNode {
  const { zone } = useSession();
  const { values } = useContext(FormContext);
  const kind = values.cadence;
  const cadence = text(values, `cadence.${kind}`) ? cadenceInput(values) : null;
  const { data, stale, error } = useQuery(
    async (client) => cadence && client.previewCadence({ cadence }),
    cadence,
    "typed",
  );
  return (
    <div class="with-preview">
      <div class="form">
        <WithPreview held={data?.__typename === "Held" && !stale ? data : null}>
          <RadioField
            name="cadence"
            label="Cadence"
            options={{ every: "Interval", cron: "Cron line", once: "Once" }}
          />
          <div class="fields">
            {kind === "every" && (
              <TextField name="cadence.every" label="Every" hint="Such as 90s, 10m, 1h30m or 7d." />
            )}
            {kind === "cron" && (
              <>
                <TextField
                  code
                  name="cadence.cron"
                  label="Cron expression"
                  hint="Such as 30 9 * * MON-FRI."
                />
                <ZoneField
                  name="cadence.timeZone"
                  hint={`The line’s wall clock, such as ${zone}.`}
                />
              </>
            )}
            {kind === "once" && <InstantField name="cadence.once" label="At" />}
          </div>
          {kind !== "once" && (
            <div class="fields">
              <InstantField
                name="cadence.start"
                label="Start"
                hint={kind === "every" ? "Optional. The interval counts from here." : "Optional."}
              />
              <InstantField name="cadence.end" label="End" hint="Optional." />
            </div>
          )}
        </WithPreview>
      </div>
      <div class="preview" aria-live="polite">
        {data?.__typename === "CadencePreview" ? (
          <>
            <strong>{data.inWords}</strong>
            <p class="hint">
              {data.times.length > 0 ? `Next triggers, in ${zone}` : "No trigger lies ahead."}
            </p>
            <ul>
              {data.times.map((time) => (
                <li key={time}>
                  <Time at={time} relative />
                </li>
              ))}
            </ul>
          </>
        ) : (
          <p class="hint">
            {error?.message ?? "The cadence in words, and its next triggers, appear here."}
          </p>
        )}
      </div>
    </div>
  );
}
