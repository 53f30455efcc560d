import type { Filter, Operator } from "../../client/index.js";

export type SummaryDefinition = NonNullable<Filter["definition"]["summary"]>;
type Measure = SummaryDefinition["measures"][number];

export const OPERATORS: Record<Operator, string> = {
  EQ: "is",
  NE: "is not",
  LT: "is below",
  LTE: "is at most",
  GT: "is above",
  GTE: "is at least",
  IN: "is one of",
  CONTAINS: "contains",
  EXISTS: "exists",
};

export const MEASURES: Record<Measure["op"], string> = {
  SUM: "Sum",
  AVERAGE: "Average",
  MIN: "Minimum",
  MAX: "Maximum",
  COUNT: "Count",
  COUNT_DISTINCT: "Distinct values",
};

export const DECIMAL_MARKS = { POINT: "Point: 1,200.50", COMMA: "Comma: 1.200,50" };
export const DATE_ORDERS = { DMY: "Day first", MDY: "Month first", YMD: "Year first" };

export function measureText({ op, field }: Measure): string {
  return field === null ? "Count" : `${MEASURES[op]} of ${field}`;
}

export function conditionsText({ where, whereAny }: Filter["definition"]): string {
  const [all = [], any = []] = [where, whereAny].map((list) =>
    list.map(
      ({ field, op, value, caseSensitive }) =>
        `${field} ${OPERATORS[op]} ${JSON.stringify(value)}${caseSensitive ? " (matching case)" : ""}`,
    ),
  );
  const either = any.length > 1 ? `either ${any.join(" or ")}` : any;
  return all.concat(either).join(", and ");
}

type Decimal = string | null | undefined;

/**
 * An exact decimal with its digits in threes; it never becomes a float. It has at least two places
 * if any figure of its `column` has a fraction, so that they line up.
 */
export function decimalText(decimal: Decimal, column: Decimal[] = [decimal]): string {
  if (decimal == null) return "–";
  const [whole = "", fraction = ""] = decimal.split(".");
  const places = column.some((each) => each?.includes(".")) ? `.${fraction.padEnd(2, "0")}` : "";
  return whole.replace(/\B(?=(?:\d{3})+$)/g, ",") + places;
}
