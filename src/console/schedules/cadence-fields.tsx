import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { errorText } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { text } from "../lib/values.js";
import { InstantField, RadioField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { Sentence, Time } from "../ui/values.js";
import { cadenceInput, droppedCadenceFields, kindOptions, OTHER_KIND } from "./schedule-values.js";

export function CadenceFields(): VNode {
  const { zone } = useSession();
  const { values } = useContext(FormContext);
  const kind = values.cadence;
  const cadence =
    kind === OTHER_KIND || text(values, `cadence.${kind}`) ? cadenceInput(values) : null;
  const dropped = droppedCadenceFields(values);
  const { data, stale, error } = useQuery(
    async (client) => cadence && client.previewCadence({ cadence }),
    cadence,
    "typed",
  );
  return (
    <div class="with-preview">
      <div class="form">
        <WithPreview result={stale ? null : data}>
          <RadioField
            name="cadence"
            label="Cadence"
            options={kindOptions(values, "cadence")}
            hint={
              dropped.length > 0
                ? `Another kind replaces the whole cadence, with its ${dropped.join(" and ")}.`
                : undefined
            }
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
            <strong>
              <Sentence text={data.inWords} />
            </strong>
            <p class="hint">
              {data.times.length > 0 ? `Next triggers, in ${zone}` : "No trigger lies ahead."}
            </p>
            <ul>
              {data.times.map((time) => (
                <li key={time}>
                  <Time at={time} weekday relative />
                </li>
              ))}
            </ul>
          </>
        ) : (
          <p class="hint">
            {error ? errorText(error) : "The cadence in words, and its next triggers, appear here."}
          </p>
        )}
      </div>
    </div>
  );
}
