import type { VNode } from "preact";
import type { ActionInput, Schedule } from "../../client/index.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, flag, isJson, lines, type Values, wholes } from "../lib/values.js";
import { CheckField, SelectField, TextField } from "../ui/fields.js";

type Command = NonNullable<NonNullable<Schedule["definition"]["action"]>["command"]>;
type Variable = NonNullable<Command["env"]>[number];

const NAME = "action.command.name";
const VARIABLES = "action.command.env";
const EXIT_CODES = "action.command.permanentExitCodes";
const ALERT_ON_OUTPUT = "action.command.alertOnOutput";

export function CommandFields(): VNode {
  const commands = useQuery((client) => client.commands(), null, "slow").data;
  return (
    <div class="fields">
      <SelectField
        name={NAME}
        label="Command name"
        blank="Choose…"
        options={Object.fromEntries((commands ?? []).map((command) => [command, command]))}
        hint={
          commands?.length === 0
            ? "There is none to choose. A server gets them from its --commands folder."
            : undefined
        }
      />
      <TextField
        code
        lines={3}
        name={VARIABLES}
        label="Variables"
        hint="Optional. One to a line, as JOB_NAME=value. Double quotes keep spaces and \n."
      />
      <TextField
        name={EXIT_CODES}
        label="Exit codes that end the retries"
        hint="Optional. Such as 2, 64."
      />
      <CheckField name={ALERT_ON_OUTPUT} label="Send what it prints as an alert" />
    </div>
  );
}

export function commandValues(command: Command | null | undefined): Values {
  return {
    [NAME]: command?.name ?? "",
    [VARIABLES]: command?.env?.map(writeVariable).join("\n") ?? "",
    [EXIT_CODES]: command?.permanentExitCodes.join(", ") ?? "",
    [ALERT_ON_OUTPUT]: String(command?.alertOnOutput ?? false),
  };
}

export function commandInput(values: Values): ActionInput["command"] {
  if (!values[NAME]) throw new FieldError(NAME, "Choose a command.");
  return {
    name: values[NAME],
    env: lines(values, VARIABLES).map(readVariable),
    permanentExitCodes: wholes(values, EXIT_CODES),
    alertOnOutput: flag(values, ALERT_ON_OUTPUT) || undefined,
  };
}

export function writeVariable({ name, value }: Variable): string {
  return `${name}=${/^[\s"]|\s$|\p{Cc}/u.test(value) ? JSON.stringify(value) : value}`;
}

function readVariable(line: string): Variable {
  const equals = line.indexOf("=");
  if (equals < 1)
    throw new FieldError(VARIABLES, "Write each variable on its own line, as JOB_NAME=value.");
  const [name, value] = [line.slice(0, equals).trim(), line.slice(equals + 1).trim()];
  if (!value.startsWith('"')) return { name, value };
  if (isJson(value)) return { name, value: JSON.parse(value) as string };
  throw new FieldError(
    VARIABLES,
    `Close the quotes round the value of ${name}. Inside them, write " as \\" and \\ as \\\\.`,
  );
}
