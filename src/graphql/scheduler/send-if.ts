import type { SendIf } from "../../scheduler/decide/send-if.js";
import { builder } from "../builder.js";
import { OperatorType } from "../filters/filter.js";

const DESCRIPTION = "A condition on one total of a schedule's report.";
const MEANING = {
  measure: "The index of a measure in the filter's summary, from 0.",
  op: "EQ, NE, LT, LTE, GT or GTE.",
  value: "A plain number with a decimal point, as totals are written: `1200.5`.",
};

export const SendIfInputType = builder.inputType("SendIfInput", {
  description: DESCRIPTION,
  fields: (t) => ({
    measure: t.int({ required: true, description: MEANING.measure }),
    op: t.field({ type: OperatorType, required: true, description: MEANING.op }),
    value: t.string({ required: true, description: MEANING.value }),
  }),
});

export const SendIfType = builder.objectRef<SendIf>("SendIf").implement({
  description: DESCRIPTION,
  fields: (t) => ({
    measure: t.exposeInt("measure", { description: MEANING.measure }),
    op: t.expose("op", { type: OperatorType, description: MEANING.op }),
    value: t.exposeString("value", { description: MEANING.value }),
  }),
});
