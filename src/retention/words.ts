// A report as text, for a terminal or a failed test.
import { type CheckReport, handlesInWords, verdictInWords, WHAT_IS_COUNTED } from "./report.js";
import { plural } from "../base/words.js";

export function reportInWords(
  report: Omit<CheckReport, "checkedAt">,
  mostRetainers = Infinity,
): string {
  const lines = [`${report.withinAllowance ? "Passed" : "Failed"}: ${verdictInWords(report)}`];
  if (report.handles.length > 0)
    lines.push("", "Left open:", ...report.handles.map((each) => `  ${handlesInWords(each)}`));
  for (const { path, objects, bytes } of report.retainers.slice(0, mostRetainers)) {
    const amount = plural(bytes, "byte") + (objects > 0 ? ` in ${plural(objects, "object")}` : "");
    lines.push(
      "",
      `${amount}, held by`,
      ...path.map((step, at) => `  ${at === 0 ? "" : "> "}${step}`),
    );
  }
  const more = report.retainers.length - mostRetainers;
  if (more > 0) lines.push("", `--json lists ${plural(more, "smaller holder")} too.`);
  const settling = `The settling round before it kept ${plural(report.settlingBytes ?? 0, "byte")}.`;
  return [...lines, "", settling, WHAT_IS_COUNTED[report.measure]].join("\n");
}
