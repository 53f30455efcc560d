import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { useSession } from "../lib/session.js";
import { useQuery } from "../lib/use-query.js";
import { text } from "../lib/values.js";
import { enumLabels } from "../lib/words.js";
import { RadioField, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { WindowText } from "../ui/values.js";
import { windowInput } from "./window-values.js";

const UNITS = {
  MINUTE: "Minutes",
  HOUR: "Hours",
  DAY: "Days",
  WEEK: "Weeks",
  MONTH: "Months",
  QUARTER: "Quarters",
  YEAR: "Years",
};
const WEEKDAYS = enumLabels(
  "MONDAY",
  "TUESDAY",
  "WEDNESDAY",
  "THURSDAY",
  "FRIDAY",
  "SATURDAY",
  "SUNDAY",
);

export function WindowFields(): VNode {
  const { zone } = useSession();
  const { values } = useContext(FormContext);
  const isMath = values.window === "math";
  const begun = text(values, isMath ? "window.from" : "window.last") !== undefined;
  const { data, stale, error } = useQuery(
    async (client) =>
      begun ? client.previewWindow({ window: windowInput(values), at: "now" }) : null,
    Object.entries(values).filter(([name]) => name.startsWith("window")),
    "typed",
  );
  const held = data?.__typename === "Held" && !stale ? data : null;
  return (
    <div class="with-preview">
      <div class="form">
        <WithPreview held={held?.reason === "MISSING" ? null : held}>
          <RadioField
            name="window"
            label="Written as"
            options={{ last: "The last few units", math: "Date math" }}
          />
          <div class="fields">
            {isMath ? (
              <>
                <TextField code name="window.from" label="From" hint="Such as now-7d/d." />
                <TextField code name="window.to" label="To" hint="Such as now/d. It rounds up." />
              </>
            ) : (
              <>
                <TextField name="window.last" label="Last" hint="How many units." />
                <SelectField name="window.unit" label="Unit" blank="Choose…" options={UNITS} />
                <SelectField
                  name="window.includeCurrent"
                  label="The current one"
                  blank="Choose…"
                  options={{ true: "Counts, though unfinished", false: "Is left out" }}
                />
              </>
            )}
            <ZoneField name="window.timeZone" hint={`Where days begin, such as ${zone}.`} />
            <SelectField
              name="window.weekStart"
              label="Weeks start on"
              blank="Default (Monday)"
              options={WEEKDAYS}
            />
            <TextField
              name="window.fiscalYearStartMonth"
              label="Fiscal year starts in month"
              placeholder="1"
            />
          </div>
        </WithPreview>
      </div>
      <div class="preview" aria-live="polite">
        {data?.__typename === "Window" ? (
          <>
            <strong>Resolved now</strong>
            <p>
              <WindowText window={data} />
            </p>
          </>
        ) : (
          <p class="hint">
            {error?.message ??
              "Once the window is complete, the dates that it means now appear here."}
          </p>
        )}
      </div>
    </div>
  );
}
