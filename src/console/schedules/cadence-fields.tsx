import type { VNode } from "preact";
import { useContext, useRef } from "preact/hooks";
import type { CadenceInput, CatchUpMode, Held, Schedule } from "../../client/index.js";
import { savedIn } from "../lib/definitions.js";
import { errorText } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { isZone, WEEKDAYS } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, isHeld, text, type Values } from "../lib/values.js";
import { CLOSED_MOVES, DIALECTS } from "../lib/words.js";
import {
  ChecksField,
  InstantField,
  RadioField,
  SelectField,
  TextField,
  ZoneField,
} from "../ui/fields.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { Time } from "../ui/values.js";
import { previewOf } from "./cadence-preview.js";
import { closedInput, fieldsOf } from "./cadence-values.js";
import { cadenceInput, droppedCadenceFields, kindOptions, OTHER_KIND } from "./schedule-values.js";
import { skippedStart } from "./skipped-start.js";

const UNITS = { DAY: "Days", WEEK: "Weeks", MONTH: "Months", QUARTER: "Quarters", YEAR: "Years" };
const DAYS = Object.fromEntries(WEEKDAYS.map((day) => [day.toUpperCase(), day.slice(0, 3)]));
const DIALECT_FIELD = { name: "cadence.dialect", options: DIALECTS };

export function CadenceFields(): VNode {
  const { zone } = useSession();
  const { values } = useContext(FormContext);
  const typed = typedCadence(values);
  const dropped = droppedCadenceFields(values);
  const saved = savedIn<Schedule["definition"]>(values);
  const catchUp = text<CatchUpMode>(values, "catchUp");
  const { data, stale, error } = useQuery(
    async (client) => (!typed || isHeld(typed) ? typed : previewOf(client, typed, saved, catchUp)),
    [typed, saved && catchUp],
    "typed",
  );
  const shown = fieldsOf(values);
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
            <KindFields key={values.cadence} kind={values.cadence} />
            {shown.includes("dialect") && (
              <SelectField {...DIALECT_FIELD} label="Written for" blank="Not said: read as Unix" />
            )}
            {shown.includes("timeZone") && (
              <ZoneField name="cadence.timeZone" hint={`Its wall clock, such as ${zone}.`} />
            )}
          </div>
          {shown.includes("start") && <BoundFields />}
          {shown.includes("closed") && <ClosedFields />}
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

/** Null until there is something to preview, and a Held for text that cannot be sent. */
function typedCadence(values: Values): CadenceInput | Held | null {
  const { cadence: kind } = values;
  const needsText = kind !== OTHER_KIND && kind !== "onDemand";
  if (needsText && !text(values, `cadence.${kind === "repeat" ? "start" : kind}`)) return null;
  try {
    return cadenceInput(values);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    const { field, message } = error;
    return { __typename: "Held", held: true, reason: "INVALID", field, message, choices: [] };
  }
}

function KindFields({ kind }: { kind: string | undefined }): VNode | null {
  switch (kind) {
    case "every":
      return <TextField name="cadence.every" label="Every" hint="Such as 90s, 10m, 1h30m or 7d." />;
    case "repeat":
      return (
        <>
          <TextField name="cadence.repeat.every" label="Every" />
          <SelectField
            name="cadence.repeat.unit"
            label="Step"
            options={UNITS}
            hint="A month that is too short gives its last day."
          />
        </>
      );
    case "cron":
      return (
        <TextField
          code
          name="cadence.cron"
          label="Cron expression"
          hint="Such as 30 9 * * MON-FRI."
          related={DIALECT_FIELD}
        />
      );
    case "cronLines":
      return (
        <TextField
          code
          lines={3}
          name="cadence.cronLines"
          label="Cron lines"
          hint="Up to 20. A time that several match fires once."
          related={DIALECT_FIELD}
        />
      );
    case "rrule":
      return (
        <TextField
          code
          name="cadence.rrule"
          label="Recurrence rule"
          hint="Such as FREQ=MONTHLY;BYDAY=-1FR."
        />
      );
    case "once":
      return <InstantField name="cadence.once" label="At" />;
    case "onDemand":
      return <p class="hint">It has no triggers. It runs the jobs that are added to it.</p>;
    default:
      return null;
  }
}

function BoundFields(): VNode {
  const { values } = useContext(FormContext);
  const typedZone = text(values, "cadence.timeZone") ?? "";
  // These kinds take their day and time from the start, as their own zone reads it.
  const setsTime = values.cadence === "repeat" || values.cadence === "rrule";
  const hasZone = fieldsOf(values).includes("timeZone");
  const ownZone = hasZone && isZone(typedZone) ? typedZone : undefined;
  const timeHint = skippedStart(values)
    ? "The clocks skip this time on that day, so that one trigger moves. To keep the time on other days, the cadence is saved as an RRULE."
    : "The first day, and the time of day.";
  const optional =
    values.cadence === "every" ? "Optional. The interval counts from here." : "Optional.";
  return (
    <div class="fields">
      <InstantField
        name="cadence.start"
        label="Start"
        ownZone={ownZone}
        hint={setsTime ? timeHint : optional}
      />
      <InstantField name="cadence.end" label="End" ownZone={ownZone} hint="Optional." />
      <TextField name="cadence.count" label="Number of times" hint="Optional. From the start." />
    </div>
  );
}

function ClosedFields(): VNode {
  const { values } = useContext(FormContext);
  const wasUsed = useRef(closedInput(values) !== undefined).current;
  return (
    <details open={wasUsed}>
      <summary>Weekends and holidays</summary>
      <div class="form">
        <ChecksField name="cadence.closed.weekdays" label="Closed weekdays" options={DAYS} />
        <div class="fields">
          <TextField
            code
            lines={3}
            name="cadence.closed.dates"
            label="Closed dates"
            hint="Optional. Such as 2027-12-25, one to a line."
          />
          <TextField
            name="cadence.closed.knownThrough"
            label="Dates known through"
            hint="Such as 2027-12-31: the last day that the list covers."
          />
        </div>
        <RadioField
          name="cadence.closed.move"
          label="A trigger on a closed day"
          options={CLOSED_MOVES}
        />
      </div>
    </details>
  );
}
