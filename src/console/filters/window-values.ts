import type { Filter, WindowInput } from "../../client/index.js";
import { flatten, text, type Values, whole } from "../lib/values.js";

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
