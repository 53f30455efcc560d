import type { ActionKinds } from "../actions/combine.js";
import { retentionCheckKind } from "../actions/retention-check/kind.js";
import { taskKind } from "../actions/task/kind.js";
import type { TaskRunner } from "../actions/task/task-runner.js";
import { webhookKind } from "../actions/webhook/kind.js";
import type { Sender } from "../actions/webhook/sender.js";
import type { Retention } from "../retention/api.js";

interface Parts {
  tasks: TaskRunner;
  sender: Sender;
  retention: Retention;
}

/** Every kind of action, under the name of its field in the API and in the stored JSON. */
export function listActionKinds({ tasks, sender, retention }: Parts): ActionKinds {
  return {
    task: taskKind(tasks),
    webhook: webhookKind(sender),
    retentionCheck: retentionCheckKind(retention),
  };
}
