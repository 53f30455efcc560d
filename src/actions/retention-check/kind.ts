// The retention check as an action: the event fails for good when the task is over its allowance.
// A server runs one check at a time, so an attempt may spend its timeout waiting for another.
import { messageOf } from "../../base/errors.js";
import { invalid, isHeld } from "../../base/held.js";
import type { Retention } from "../../retention/api.js";
import type { RetentionCheckInput } from "../../retention/define.js";
import { handlesInWords, verdictInWords } from "../../retention/report.js";
import type { ActionKind, ActionRunner, RetentionCheck } from "../kind.js";

export interface Parts {
  retention: Retention;
}

export const retentionCheckKind: ActionKind<RetentionCheckInput, RetentionCheck, Parts> = {
  inWords: ({ task }) => `retention check of ${task}`,
  refuseTenant: () => invalid(null, "A retention check needs a token with no prefix."),
  open,
};

function open({ retention }: Parts): ActionRunner<RetentionCheckInput, RetentionCheck> {
  return {
    define(input) {
      const definition = retention.define(input);
      return isHeld(definition) ? definition : { definition };
    },
    requirementOf: ({ task }) => task,
    // A check requires its task, which the task kind provides already.
    provides: [],
    dependencyOf: ({ task }) => ({ type: "task", name: task }),
    async run(check, event, { signal }) {
      try {
        const report = await retention.run(check, signal, event);
        if (isHeld(report)) return { error: report.message };
        const details = { retentionReportId: report.id };
        if (report.withinAllowance) return { error: null, details };
        const [[retainer], [handles]] = [report.retainers, report.handles];
        const error =
          verdictInWords(report) +
          (handles ? ` Left open: ${handlesInWords(handles)}.` : "") +
          (retainer ? ` Most is held by: ${retainer.path.join(" > ")}` : "");
        return { error, final: true, details };
      } catch (error) {
        return { error: messageOf(error) };
      }
    },
    canBeStopped: () => true,
    stop: () => retention.close(),
  };
}
