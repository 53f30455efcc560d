import { allowedTasks } from "../../access/caller.js";
import type { Command, Variable } from "../../actions/command/define.js";
import { builder } from "../builder.js";

const MEANING = {
  name: "One of the names in `commands`.",
  permanentExitCodes: "Exit codes from 1 to 255 that fail the event with no retry.",
  alertOnOutput: "If true, a run that succeeds and prints something sends that as an alert.",
  variableName: "`JOB_`, then letters, digits and underscores.",
  variableValue: "Passed on as it is, never through a shell.",
};

const VariableInputType = builder.inputType("VariableInput", {
  description: "An environment variable to set for a command.",
  fields: (t) => ({
    name: t.string({ required: true, description: MEANING.variableName }),
    value: t.string({ required: true, description: MEANING.variableValue }),
  }),
});

export const CommandInputType = builder.inputType("CommandInput", {
  description: "An executable file in the server's `--commands` folder.",
  fields: (t) => ({
    name: t.string({ required: true, description: MEANING.name }),
    env: t.field({
      type: [VariableInputType],
      description: "Left out of a later save, the variables stay as they were.",
    }),
    permanentExitCodes: t.intList({ description: MEANING.permanentExitCodes }),
    alertOnOutput: t.boolean({ description: MEANING.alertOnOutput }),
  }),
});

const VariableType = builder.objectRef<Variable>("Variable").implement({
  description: "An environment variable that is set for a command.",
  fields: (t) => ({
    name: t.exposeString("name", { description: MEANING.variableName }),
    value: t.exposeString("value", { description: MEANING.variableValue }),
  }),
});

export const CommandType = builder.objectRef<Command>("Command").implement({
  description: "A command, as a schedule's action.",
  fields: (t) => ({
    name: t.exposeString("name", { description: MEANING.name }),
    env: t.expose("env", {
      type: [VariableType],
      nullable: true,
      description: "Null to a read-only token.",
    }),
    permanentExitCodes: t.exposeIntList("permanentExitCodes", {
      description: MEANING.permanentExitCodes,
    }),
    alertOnOutput: t.exposeBoolean("alertOnOutput", {
      nullable: true,
      description: MEANING.alertOnOutput,
    }),
  }),
});

builder.queryField("commands", (t) =>
  t.stringList({
    description: "The names of this server's commands that this token may name.",
    resolve: (_, __, { services, caller }) => allowedTasks(caller, services.commands.names),
  }),
);
