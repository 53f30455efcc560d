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

export function measureText({ op, field }: Measure): string {
  return field === null ? "Count" : `${MEASURES[op]} of ${field}`;
}

export function conditionsText({ where, whereAny }: Filter["definition"]): string {
  const [all = [], any = []] = [where, whereAny].map((list) =>
    list.map(({ field, op, value }) => `${field} ${OPERATORS[op]} ${JSON.stringify(value)}`),
  );
  const either = any.length > 1 ? `either ${any.join(" or ")}` : any;
  return all.concat(either).join(", and ");
}

/** An exact decimal with its digits in threes. It never becomes a float, and 0.5 is shown as 0.50. */
export function decimalText(decimal: string | null | undefined): string {
  if (decimal == null) return "–";
  const [whole = "", fraction] = decimal.split(".");
  return whole.replace(/\B(?=(?:\d{3})+$)/g, ",") + (fraction ? `.${fraction.padEnd(2, "0")}` : "");
}
