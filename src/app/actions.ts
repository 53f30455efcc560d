import type { ActionKinds } from "../actions/combine.js";
import { type CommandKind, commandKind } from "../actions/command/kind.js";
import type { AttemptLogs } from "../actions/logs/attempt-logs.js";
import { retentionCheckKind } from "../actions/retention-check/kind.js";
import { taskKind } from "../actions/task/kind.js";
import type { TaskRunner } from "../actions/task/task-runner.js";
import { webhookKind } from "../actions/webhook/kind.js";
import type { Sender } from "../actions/webhook/sender.js";
import type { Retention } from "../retention/api.js";

export type ServerKinds = Required<ActionKinds> & { command: CommandKind };

interface Parts {
  tasks: TaskRunner;
  commands: ReadonlyMap<string, string>;
  logs: AttemptLogs;
  sender: Sender;
  retention: Retention;
}

/** Every kind of action, under the name of its field in the API and in the stored JSON. */
export function listActionKinds({ tasks, commands, logs, sender, retention }: Parts): ServerKinds {
  return {
    task: taskKind(tasks, logs),
    webhook: webhookKind(sender),
    retentionCheck: retentionCheckKind(retention),
    command: commandKind(commands, logs),
  };
}
