// The task action: a function in the server's process, or a file in a pool of child processes.
// Only a file can be killed, so only a file has a memory limit and a timeout that stops it.
import { notFound, quote } from "../../base/held.js";
import type { ActionKind, ActionRunner } from "../kind.js";
import type { AttemptLogs, OpenLog, Print } from "../logs/attempt-logs.js";
import { asChoices, refuseUnlisted } from "../named.js";
import type { TaskRunner } from "./task-runner.js";

export interface Parts {
  tasks: TaskRunner;
  logs: AttemptLogs;
}

export const taskKind: ActionKind<string, string, Parts> = {
  inWords: (name) => `task ${name}`,
  refuseTenant: (caller, name) => refuseUnlisted(caller, null, name),
  open,
};

function open({ tasks, logs }: Parts): ActionRunner<string, string> {
  return {
    define(name, previous, live) {
      const names = live?.tasks ?? tasks.names;
      // During a rolling deploy, a server that lacks the task can still edit the rest.
      if (names.includes(name) || name === previous) return { definition: name };
      const advice =
        names.length === 0
          ? "Start one with --tasks and a folder of task files, or with the option `tasks`."
          : "Use one of the names in `tasks`.";
      const message = `No running server has a task called ${quote(name)}. ${advice}`;
      return notFound(null, message, asChoices(names));
    },
    requirementOf: (name) => name,
    provides: tasks.names,
    dependencyOf: (name) => ({ type: "task", name }),
    mayDefer: () => true,
    checkPayload: (name, payload) => tasks.checkPayload(name, payload),
    async run(name, event, context) {
      // Most attempts print nothing, so the log is opened by the first line.
      let log: OpenLog | undefined;
      const print: Print = (output) => (log ??= logs.open(event)).print(output);
      const outcome = await tasks.run(name, event, context, print);
      await log?.end();
      return outcome;
    },
    canBeStopped: (name) => tasks.fileOf(name) !== null,
    stop: () => tasks.close(),
  };
}
