// `sendIf`: a report that is sent only when one of its totals is worth a message.
import Big from "big.js";
import { type Held, invalid, outOfRange, quote } from "../../base/held.js";
import type { ReportSummary } from "../../base/report-summary.js";

/** For each operator, the results of comparing the total with the value that meet it. */
const ORDERS = { EQ: [0], NE: [-1, 1], LT: [-1], LTE: [-1, 0], GT: [1], GTE: [0, 1] };
const DECIMAL = /^-?\d{1,50}(\.\d{1,50})?$/;

export interface SendIf {
  /** An index into the measures of the filter's summary. */
  measure: number;
  op: keyof typeof ORDERS;
  value: string;
}

export type SendIfInput = Omit<SendIf, "op"> & { op: string };

/** The output of an event whose action was not called. It has no figure, which a tenant might read. */
export const NOTHING_TO_SEND = JSON.stringify(
  "There was nothing to send: the total did not meet sendIf.",
);

export function defineSendIf({ measure, op, value }: SendIfInput): SendIf | Held {
  if (measure < 0) return outOfRange("measure", "measure is an index. The first measure is 0.");
  if (!Object.hasOwn(ORDERS, op))
    return invalid("op", `A total is a number, which ${op} does not compare.`, Object.keys(ORDERS));
  if (!DECIMAL.test(value.trim()))
    return invalid("value", `${quote(value)} is not a plain number. Write it like 1200.5 or -3.`);
  return { measure, op: op as SendIf["op"], value: value.trim() };
}

/** A total that is missing or incomplete cannot show that all is well, so its report is sent. */
export function isWorthSending({ measure, op, value }: SendIf, summary?: ReportSummary): boolean {
  const total = summary?.totals[measure];
  if (total == null || summary?.warnings.some(({ code }) => code === "DATA_ENDS_EARLY"))
    return true;
  return ORDERS[op].includes(new Big(total).cmp(value));
}
