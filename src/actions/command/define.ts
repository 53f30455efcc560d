// A command action's definition, and the checks of its variables and exit codes at a save.
import { type Held, invalid, isHeld, outOfRange, quote } from "../../base/held.js";
import { checkCount, checkText, grouped, LIMITS } from "../../base/limits.js";
import { defineCodes } from "../verdicts.js";

const VARIABLE_COUNT = 100;
/** At four bytes each, still within the 128 KiB that Linux allows one variable. */
const VARIABLE_CHARACTERS = 30_000;

export interface Variable {
  name: string;
  value: string;
}

export interface Command {
  name: string;
  env: Variable[];
  permanentExitCodes: number[];
  /** Stored only where it is set. */
  alertOnOutput?: true;
}

export interface CommandInput {
  name: string;
  env?: readonly Variable[] | null;
  permanentExitCodes?: readonly number[] | null;
  alertOnOutput?: boolean | null;
}

/** All but whether the command exists. No message repeats a value, which may be a secret. */
export function defineCommand(input: CommandInput, previous: Command | null): Command | Held {
  const env = input.env ?? previous?.env ?? [];
  const badEnv = checkVariables(env);
  if (badEnv) return badEnv;
  const permanentExitCodes = defineCodes("permanentExitCodes", input.permanentExitCodes, 1, 255);
  if (isHeld(permanentExitCodes)) return permanentExitCodes;
  return {
    name: input.name,
    env: env.map(({ name, value }) => ({ name, value })),
    permanentExitCodes,
    ...(input.alertOnOutput && { alertOnOutput: true }),
  };
}

function checkVariables(env: readonly Variable[]): Held | null {
  const tooMany = checkCount("env", env.length, VARIABLE_COUNT);
  if (tooMany) return tooMany;
  const size = env.reduce((sum, { name, value }) => sum + name.length + value.length, 0);
  if (size > VARIABLE_CHARACTERS) {
    const limit = `${grouped(VARIABLE_CHARACTERS)} characters`;
    return outOfRange("env", `The variables are over the limit of ${limit}. Use the payload.`);
  }
  for (const [index, { name, value }] of env.entries()) {
    const field = `env.${index}.name`;
    // No list of forbidden names could cover every loader and interpreter.
    if (!/^JOB_\w+$/.test(name)) {
      return invalid(
        field,
        `${quote(name)} cannot be set, since a variable such as PATH changes what runs. Start the name with JOB_, then use letters, digits and underscores.`,
      );
    }
    if (env.findIndex((other) => other.name === name) < index) {
      return invalid(field, `${quote(name)} is given twice. Keep one.`);
    }
    const badText =
      checkText(field, name, LIMITS.nameCharacters) ??
      checkText(`env.${index}.value`, value, VARIABLE_CHARACTERS);
    if (badText) return badText;
  }
  return null;
}
