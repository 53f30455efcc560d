import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Filter, WindowInput } from "../../client/index.js";
import { errorText } from "../lib/messages.js";
import { useSession } from "../lib/session.js";
import { WEEKDAYS } from "../lib/time.js";
import { useQuery } from "../lib/use-query.js";
import { flatten, isHeld, text, type Values, whole } from "../lib/values.js";
import { RadioField, SelectField, TextField, ZoneField } from "../ui/fields.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { WindowText } from "../ui/values.js";

const UNITS = {
  MINUTE: "Minutes",
  HOUR: "Hours",
  DAY: "Days",
  WEEK: "Weeks",
  MONTH: "Months",
  QUARTER: "Quarters",
  YEAR: "Years",
};
const WEEK_STARTS = Object.fromEntries(WEEKDAYS.map((day) => [day.toUpperCase(), day]));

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
  const isUnfinished = isHeld(data) && data.reason === "MISSING";
  return (
    <div class="with-preview">
      <div class="form">
        <WithPreview result={stale || isUnfinished ? null : data}>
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
              options={WEEK_STARTS}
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
            {error
              ? errorText(error)
              : "Once the window is complete, the dates that it means now appear here."}
          </p>
        )}
      </div>
    </div>
  );
}

/** `window` holds which of the two spellings is chosen. */
export function windowValues(window: Filter["definition"]["window"] | null): Values {
  return { ...flatten(window, "window."), window: window?.from ? "math" : "last" };
}

export function windowInput(values: Values): WindowInput {
  const shared: WindowInput = {
    timeZone: text(values, "window.timeZone"),
    weekStart: text<NonNullable<WindowInput["weekStart"]>>(values, "window.weekStart"),
    fiscalYearStartMonth: whole(values, "window.fiscalYearStartMonth"),
  };
  if (values.window === "math") {
    return { ...shared, from: text(values, "window.from"), to: text(values, "window.to") };
  }
  const includeCurrent = text(values, "window.includeCurrent");
  return {
    ...shared,
    last: whole(values, "window.last"),
    unit: text<NonNullable<WindowInput["unit"]>>(values, "window.unit"),
    includeCurrent: includeCurrent === undefined ? undefined : includeCurrent === "true",
  };
}
