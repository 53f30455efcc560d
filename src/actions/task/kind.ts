// The task action: a function in the server's process, or a file in a pool of child processes.
// Only a file can be killed, so only a file has a memory limit and a timeout that stops it.
import { notFound, quote } from "../../base/held.js";
import type { ActionKind } from "../kind.js";
import type { AttemptLogs } from "../logs/attempt-logs.js";
import type { TaskRunner } from "./task-runner.js";

const MOST_CHOICES = 20;

export function taskKind(tasks: TaskRunner, logs: AttemptLogs): ActionKind<string, string> {
  return {
    define(name, previous) {
      // During a rolling deploy, a server that lacks the task can still edit the rest.
      if (tasks.names.includes(name) || name === previous) return { definition: name };
      const advice =
        tasks.names.length === 0
          ? "Start it with --tasks and a folder of task files."
          : "Use one of the names in `tasks`.";
      return notFound(
        null,
        `This server has no task called ${quote(name)}. ${advice}`,
        tasks.names.length <= MOST_CHOICES ? tasks.names : [],
      );
    },
    knows: (name) => typeof name === "string",
    requirementOf: (name) => name,
    provides: tasks.names,
    dependencyOf: (name) => ({ type: "task", name }),
    async run(name, event, context) {
      if (tasks.fileOf(name) === null) return tasks.run(name, event, context);
      const log = logs.open(event);
      const outcome = await tasks.run(name, event, context, log.print);
      await log.end();
      return outcome;
    },
    canBeStopped: (name) => tasks.fileOf(name) !== null,
    stop: () => tasks.close(),
  };
}
