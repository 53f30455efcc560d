// A schedule's action in the API: one field for each kind, in the input and in the definition.
// Secrets are taken out here, so the type of a kind only has to make its secret fields nullable.
import type { InputType, OutputType } from "@pothos/core";
import { allowedTasks } from "../../access/caller.js";
import { actionSeenBy } from "../../actions/access.js";
import type { Action } from "../../actions/kind.js";
import { KIND_NAMES, type KindName } from "../../actions/kinds.js";
import { builder, type SchemaTypes } from "../builder.js";
import { RetentionCheckInputType, RetentionCheckType } from "../retention/report.js";
import { CommandInputType, CommandType } from "./command.js";
import { EmailInputType, EmailType } from "./email.js";
import { PingInputType, PingType } from "./ping.js";
import { WebhookInputType, WebhookType } from "./webhook.js";

type KindField = [input: InputType<SchemaTypes>, output: OutputType<SchemaTypes>, meaning: string];

const KIND_FIELDS: Record<KindName, KindField> = {
  task: ["String", "String", "Runs one of the names in `tasks`."],
  webhook: [WebhookInputType, WebhookType, "Posts the event to a URL."],
  retentionCheck: [RetentionCheckInputType, RetentionCheckType, "Checks a task for leaks."],
  ping: [PingInputType, PingType, "Waits for a job that another machine starts."],
  command: [CommandInputType, CommandType, "Runs an executable file."],
  email: [EmailInputType, EmailType, "Sends the schedule's report by e-mail."],
};

function fieldForEachKind<Field>(
  make: (name: KindName, ...field: KindField) => Field,
): Record<string, Field> {
  return Object.fromEntries(KIND_NAMES.map((name) => [name, make(name, ...KIND_FIELDS[name])]));
}

export const ActionInputType = builder.inputType("ActionInput", {
  description: "Exactly one field.",
  fields: (t) => fieldForEachKind((_, type, __, description) => t.field({ type, description })),
});

export const ActionType = builder.objectRef<Action>("Action").implement({
  description: "What each event does. Exactly one field is set.",
  fields: (t) =>
    fieldForEachKind((name, _, type, description) =>
      t.field({
        type,
        description,
        nullable: true,
        resolve: (action, _, { caller }) => actionSeenBy(caller, action)[name] as never,
      }),
    ),
});

builder.queryField("tasks", (t) =>
  t.stringList({
    description: "The names of the running servers' tasks that this token may name.",
    resolve: async (_, __, { services: { db }, caller }) =>
      allowedTasks(caller, await db.servers.tasks(db.read)),
  }),
);
