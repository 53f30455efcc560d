import { type Held, invalid, isHeld, missing, notFound, quote, within } from "../base/held.js";
import type { Retention } from "../retention/api.js";
import type { ActionInput, Actions } from "../scheduler/environment.js";
import type { Action } from "../scheduler/model.js";
import type { TaskRunner } from "../actions/task/task-runner.js";
import type { Sender } from "../actions/webhook/sender.js";
import { defineWebhook } from "../actions/webhook/target.js";

const KINDS = ["task", "webhook", "retentionCheck"] as const;
const MOST_CHOICES = 20;

/** Hands the scheduler the three kinds of action, so that it need import none of them. */
export function wireActions(tasks: TaskRunner, sender: Sender, retention: Retention): Actions {
  function define(input: ActionInput, previous: Action | null): Action | Held {
    const { task, webhook, retentionCheck } = input;
    if (KINDS.filter((kind) => input[kind] != null).length > 1) {
      return invalid(null, "An action does one thing. Keep one of its fields.", KINDS);
    }
    if (webhook) {
      const target = defineWebhook(webhook, previous?.webhook ?? null, sender.policy);
      return isHeld(target) ? within("webhook", target) : { webhook: target };
    }
    if (retentionCheck) {
      const check = retention.define(retentionCheck);
      return isHeld(check) ? within("retentionCheck", check) : { retentionCheck: check };
    }
    if (task == null)
      return missing(null, "The action is empty. Give one of its fields, or leave it out.", KINDS);
    // During a rolling deploy, a server that lacks the task can still edit the rest.
    if (tasks.names.includes(task) || task === previous?.task) return { task };
    const advice =
      tasks.names.length === 0
        ? "Start it with --tasks and a folder of task files."
        : "Use one of the names in `tasks`.";
    return notFound(
      "task",
      `This server has no task called ${quote(task)}. ${advice}`,
      tasks.names.length <= MOST_CHOICES ? tasks.names : [],
    );
  }

  return {
    tasks: tasks.names,
    define,
    run({ task = "", webhook, retentionCheck }, event, context) {
      if (retentionCheck) return retention.runAsAction(retentionCheck, event, context.signal);
      if (!webhook) return tasks.run(task, event, context);
      return sender.send(
        webhook,
        { id: event.id, type: "duly.event", timestamp: event.scheduled, data: event },
        context.signal,
      );
    },
    canBeStopped: ({ task }) => task === undefined || tasks.fileOf(task) !== null,
  };
}
