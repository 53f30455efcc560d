// A schedule's action in the API: one field for each kind, in the input and in the definition.
import { allowedTasks } from "../../access/caller.js";
import type { Action } from "../../actions/kind.js";
import { builder } from "../builder.js";
import { RetentionCheckInputType, RetentionCheckType } from "../retention/report.js";
import { CommandInputType, CommandType } from "./command.js";
import { WebhookInputType, WebhookType } from "./webhook.js";

export const ActionInputType = builder.inputType("ActionInput", {
  description: "Exactly one field.",
  fields: (t) => ({
    task: t.string({ description: "One of the names in `tasks`." }),
    webhook: t.field({ type: WebhookInputType }),
    retentionCheck: t.field({ type: RetentionCheckInputType }),
    command: t.field({ type: CommandInputType, description: "Runs an executable file." }),
  }),
});

export const ActionType = builder.objectRef<Action>("Action").implement({
  description: "What each event does. Exactly one field is set.",
  fields: (t) => ({
    task: t.exposeString("task", { nullable: true }),
    webhook: t.expose("webhook", { type: WebhookType, nullable: true }),
    retentionCheck: t.expose("retentionCheck", { type: RetentionCheckType, nullable: true }),
    command: t.expose("command", {
      type: CommandType,
      nullable: true,
      description: "Runs an executable file.",
    }),
  }),
});

builder.queryField("tasks", (t) =>
  t.stringList({
    description: "The names of this server's tasks that this token may name.",
    resolve: (_, __, { services, caller }) =>
      allowedTasks(caller, services.actionKinds.task.provides),
  }),
);
