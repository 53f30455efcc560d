// The list of action kinds. A kind's name here is its field in the API and in the stored JSON.
import type { Retention } from "../retention/api.js";
import type { CommandFolder } from "./command/folder.js";
import { commandKind } from "./command/kind.js";
import { emailKind, type Parts as EmailParts } from "./email/kind.js";
import type { ActionInput, ActionKind } from "./kind.js";
import type { AttemptLogs } from "./logs/attempt-logs.js";
import { pingKind } from "./ping/kind.js";
import { retentionCheckKind } from "./retention-check/kind.js";
import { taskKind } from "./task/kind.js";
import type { TaskRunner } from "./task/task-runner.js";
import { webhookKind } from "./webhook/kind.js";
import type { Sender } from "./webhook/sender.js";

export const ACTION_KINDS = {
  task: taskKind,
  webhook: webhookKind,
  retentionCheck: retentionCheckKind,
  command: commandKind,
  email: emailKind,
  ping: pingKind,
};

/** What a server offers to the kinds. Each takes what it needs. */
export interface ServerParts extends EmailParts {
  tasks: TaskRunner;
  commands: CommandFolder;
  logs: AttemptLogs;
  sender: Sender;
  retention: Retention;
}

export type KindName = keyof typeof ACTION_KINDS;
export type AnyKind = ActionKind<unknown, unknown, ServerParts>;

export const KIND_NAMES = Object.keys(ACTION_KINDS) as KindName[];

/** An action's fields that are set, each with its kind. A stored action has exactly one. */
export function kindsOf(
  action: ActionInput | null | undefined,
): { name: KindName; kind: AnyKind; definition: unknown }[] {
  return KIND_NAMES.filter((name) => action?.[name] != null).map((name) => ({
    name,
    kind: ACTION_KINDS[name] as AnyKind,
    definition: action?.[name],
  }));
}

export function actionInWords(action: ActionInput | null | undefined): string {
  const [found] = kindsOf(action);
  return found ? found.kind.inWords(found.definition) : "none";
}
