// A filter's definition, and a window's, as their pages show them.
import type { ComponentChildren, VNode } from "preact";
import type { Filter } from "../../client/index.js";
import { enumText } from "../lib/words.js";
import { Facts } from "../ui/page.js";
import { conditionsText, DATE_ORDERS, DECIMAL_MARKS, measureText } from "./words.js";

type Definition = Filter["definition"];

export function FilterDefinition({ of }: { of: Definition }): VNode {
  const { summary } = of;
  const totals = summary?.measures.map((measure) => {
    const { currencyField: currency } = measure;
    if (currency === null) return measureText(measure);
    return `${measureText(measure)} (${currency ? `currency in ${currency}` : "not money"})`;
  });
  return (
    <Facts
      of={{
        Collection: of.collection,
        ...windowFacts(of.window),
        Conditions: conditionsText(of) || null,
        "Decimal mark": of.decimalMark && DECIMAL_MARKS[of.decimalMark],
        "Date order": of.dateOrder && DATE_ORDERS[of.dateOrder],
        Totals: totals?.join(", "),
        "Grouped by": summary?.groupBy.join(", ") || null,
        "For each": summary?.every && enumText(summary.every),
      }}
    />
  );
}

export function windowFacts(window: Definition["window"]): Record<string, ComponentChildren> {
  const { last, unit, includeCurrent, from, to, weekStart, fiscalYearStartMonth } = window;
  const extent = unit
    ? `Last ${last} × ${unit.toLowerCase()}, ${includeCurrent ? "with" : "without"} the current one`
    : `${from} to ${to}`;
  return {
    Window: `${extent}, ${window.timeZone}`,
    "Weeks start on": weekStart && weekStart !== "MONDAY" && enumText(weekStart),
    "Fiscal year starts in month": fiscalYearStartMonth !== 1 && fiscalYearStartMonth,
  };
}
