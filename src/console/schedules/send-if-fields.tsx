// A report's `sendIf`: one of its filter's totals, and the condition that it must meet.
import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Operator, Schedule, ScheduleInput } from "../../client/index.js";
import { measureText, OPERATORS, type SummaryDefinition } from "../filters/words.js";
import { FieldError, text, type Values, whole } from "../lib/values.js";
import { SelectField, TextField } from "../ui/fields.js";
import { FormContext } from "../ui/form.js";

const MEASURE = "sendIf.measure";
const OP = "sendIf.op";
const VALUE = "sendIf.value";
const { IN: _in, CONTAINS: _contains, EXISTS: _exists, ...COMPARISONS } = OPERATORS;

export function SendIfFields({
  measures = [],
}: {
  measures?: SummaryDefinition["measures"];
}): VNode {
  const isChosen = Boolean(useContext(FormContext).values[MEASURE]);
  return (
    <div class="fields">
      <SelectField
        name={MEASURE}
        label="Send only if"
        blank="Always send"
        options={Object.fromEntries(measures.map(measureText).entries())}
        hint="One of the filter’s totals. A report whose data ends early is always sent."
      />
      {isChosen && (
        <SelectField name={OP} label="That total" blank="Choose…" options={COMPARISONS} />
      )}
      {isChosen && (
        <TextField name={VALUE} label="This number" hint="Such as 1200.5, with no commas." />
      )}
    </div>
  );
}

export function sendIfInput(values: Values): ScheduleInput["sendIf"] {
  const measure = whole(values, MEASURE);
  if (measure === undefined) return undefined;
  const op = text<Operator>(values, OP);
  if (!op) throw new FieldError(OP, "Choose a comparison.");
  return { measure, op, value: values[VALUE] ?? "" };
}

export function sendIfText({
  measure,
  op,
  value,
}: NonNullable<Schedule["definition"]["sendIf"]>): string {
  return `The filter’s total no. ${measure + 1} ${OPERATORS[op]} ${value}`;
}
