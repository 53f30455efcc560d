// Reads a definitions file: YAML or JSON, then its variables, then the types of the API's inputs.
// Every refusal names its line.
import { coerceInputValue, type GraphQLNamedInputType } from "graphql";
import { FAILSAFE_SCHEMA, load, Type, YAMLException } from "js-yaml";
import { type Held, invalid, isHeld, missing, outOfRange, quote } from "../../base/held.js";
import { grouped, LIMITS } from "../../base/limits.js";
import type { RemoteHeld } from "../connect.js";
import { readText } from "../read-text.js";
import {
  type Definitions,
  IGNORED_KEY,
  isObject,
  NUMBER,
  type Section,
  SECTIONS,
} from "./format.js";
import { fieldTypeOf, inputTypeOf } from "./inputs.js";
import { lineOf } from "./lines.js";

const MOST_MEBIBYTES = 64;
/** YAML's aliases can make a short file huge, or endless. */
const MOST_VALUES = 5_000_000;
const MOST_LEVELS = 2 * LIMITS.jsonDepth;
const VARIABLE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g;
/** An action has the secrets, and an empty one would replace the one that is stored. */
const IN_ACTION = /^schedules\.\d+\.action\./;
const TYPED_TEXT = /^(-?\d+(\.\d+)?|true|false)$/;
const TYPED_SCALARS = new Set(["Int", "SafeInt", "Float", "Boolean"]);
const QUOTES_HINT = "A value that starts with * or @, as a cron line may, needs quotes.";

function scalar(tag: string, pattern: RegExp, construct: (text: string) => unknown): Type {
  const resolve = (text: string | null): boolean => pattern.test(text ?? "");
  return new Type(`tag:yaml.org,2002:${tag}`, { kind: "scalar", resolve, construct });
}

/** All else stays text, also dates, `no` and `0x1F`. `<<` merges an anchor's fields. */
const YAML_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar("null", /^(null|Null|NULL|~|)$/, () => null),
    scalar("bool", /^(true|True|TRUE|false|False|FALSE)$/, (text) => /^t/i.test(text)),
    scalar("float", NUMBER, Number),
    scalar("merge", /^<<$/, String),
  ],
});

export interface DefinitionsFile {
  definitions: Definitions;
  /** The lists that the file has, even if empty. */
  sections: Section[];
  /** Whether a variable went into the value at this path, or below it. */
  usesVariable(path: string): boolean;
  /** Puts the file and line of the Held's field before its message. */
  locate(held: RemoteHeld): Held;
}

export async function readDefinitions(file: string): Promise<DefinitionsFile | Held> {
  const text = await readText(file, MOST_MEBIBYTES);
  if (isHeld(text)) return text;
  const name = file === "-" ? "standard input" : file;
  const locate = (held: RemoteHeld): Held => {
    const line = lineOf(text, YAML_SCHEMA, held.field);
    return { ...held, held: true, message: `${name}:${line}: ${held.message}` };
  };
  const parsed = parse(text, name);
  if ("refusal" in parsed) return parsed.refusal;
  const lists = listsOf(parsed.value);
  if (isHeld(lists)) return locate(lists);

  const variables = new Variables();
  const definitions: Record<Section, unknown[]> = {
    collections: [],
    groups: [],
    filters: [],
    schedules: [],
  };
  for (const [section, items] of lists) {
    const names = new Set<unknown>();
    for (const [index, item] of items.entries()) {
      const path = `${section}.${index}`;
      const input = variables.fill(item, inputTypeOf(section), path);
      const refusal = variables.refusal ?? checkTypes(input, section, path, variables.paths);
      if (refusal) return locate(refusal);
      const { name: own } = input as { name: string };
      if (names.has(own)) {
        return locate(invalid(`${path}.name`, `${quote(own)} is in ${section} twice. Keep one.`));
      }
      names.add(own);
      definitions[section].push(input);
    }
  }
  return {
    definitions: definitions as Definitions,
    sections: [...lists.keys()],
    usesVariable: (path) => variables.paths.has(path),
    locate,
  };
}

function parse(text: string, name: string): { value: unknown } | { refusal: Held } {
  try {
    return { value: load(text, { schema: YAML_SCHEMA }) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = (error.mark as typeof error.mark | undefined)?.line ?? 0;
    const hint = /:\s+(\*[/\s]|@)/.test(text.split("\n", line + 1)[line] ?? "")
      ? ` ${QUOTES_HINT}`
      : "";
    return {
      refusal: invalid(null, `${name}:${line + 1}: This is not YAML: ${error.reason}.${hint}`),
    };
  }
}

function listsOf(value: unknown): Map<Section, unknown[]> | Held {
  const advice = "The file has up to four lists: collections, groups, filters and schedules.";
  if (!isObject(value)) return invalid(null, advice, SECTIONS);
  const unknown = Object.keys(value).find(
    (key) => !SECTIONS.includes(key as Section) && !IGNORED_KEY.test(key),
  );
  if (unknown !== undefined)
    return invalid(unknown, `${quote(unknown)} is unknown. ${advice}`, SECTIONS);
  const given = SECTIONS.filter((section) => value[section] != null);
  const flawed = given.find((section) => !Array.isArray(value[section]));
  if (flawed) return invalid(flawed, `${flawed} must be a list. Start each entry with "- ".`);
  return new Map(given.map((section) => [section, value[section] as unknown[]]));
}

/** Fills in variables after parsing, so that a value can never add to the file's structure. */
class Variables {
  /** The first fault that was met. */
  refusal: Held | null = null;
  /** Of each value that a variable went into, and of all that hold it. */
  readonly paths = new Set<string>();
  private values = 0;
  private uses = 0;

  fill(value: unknown, type: GraphQLNamedInputType | undefined, path: string, level = 0): unknown {
    if (++this.values > MOST_VALUES || level > MOST_LEVELS) {
      const limits = `${grouped(MOST_VALUES)} values or ${MOST_LEVELS} levels`;
      this.refusal ??= outOfRange(
        path,
        `With its aliases, the file is over the limit of ${limits}.`,
      );
    }
    if (typeof value === "number" && !Number.isFinite(value)) {
      this.refusal ??= invalid(path, "JSON cannot hold this number. Put it in quotes.");
    }
    if (this.refusal) return null;
    const usesBefore = this.uses;
    const inner = (each: unknown, eachType: typeof type, key: string | number): unknown =>
      this.fill(each, eachType, `${path}.${key}`, level + 1);
    let filled = value;
    if (typeof value === "string") filled = this.fillText(value, type, path);
    else if (Array.isArray(value)) filled = value.map((each, index) => inner(each, type, index));
    else if (isObject(value)) {
      filled = Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, inner(each, fieldTypeOf(type, key), key)]),
      );
    }
    if (this.uses > usesBefore) this.paths.add(path);
    return filled;
  }

  private fillText(text: string, type: GraphQLNamedInputType | undefined, path: string): unknown {
    const filled = text.replace(VARIABLE, (match, name: string | undefined) => {
      if (match === "$${") return "${";
      const value =
        name !== undefined && Object.hasOwn(process.env, name) ? process.env[name] : undefined;
      if (name === undefined) {
        this.refusal ??= invalid(
          path,
          "A variable is written ${NAME}. For the text ${, write $${.",
        );
      } else if (value === undefined) {
        this.refusal ??= missing(
          path,
          `The variable ${name} is not set. For the text \${, write $\${.`,
        );
      } else if (value.trim() === "" && IN_ACTION.test(path)) {
        this.refusal ??= missing(
          path,
          `The variable ${name} is empty, as CI leaves a secret that is missing. Give it a value, or take it out of the action.`,
        );
      }
      this.uses++;
      return value ?? "";
    });
    const isTyped =
      filled !== text && TYPED_SCALARS.has(type?.name ?? "") && TYPED_TEXT.test(filled);
    return isTyped ? JSON.parse(filled.replace(/^(-?)0+(?=\d)/, "$1")) : filled;
  }
}

function checkTypes(
  input: unknown,
  section: Section,
  path: string,
  fromVariables: ReadonlySet<string>,
): Held | null {
  if (!isObject(input))
    return invalid(path, `Each of ${section} is a mapping of fields, with a name.`);
  let refusal: Held | null = null;
  coerceInputValue(input, inputTypeOf(section), (inner, value, { message }) => {
    const unknownField = /^Field "(.*?)" is not defined/.exec(message)?.[1];
    const field = [path, ...inner, ...(unknownField === undefined ? [] : [unknownField])].join(".");
    const isMissing = message.endsWith("was not provided.");
    // GraphQL's message repeats the value.
    const isSecret = typeof value === "string" && fromVariables.has(field);
    const said = isSecret
      ? "The variable's value does not suit this field."
      : message.replace(/(?<![.?])$/, ".");
    const hint =
      message.startsWith("String cannot") && !isObject(value) ? " Put it in quotes." : "";
    const label = inner.length > 0 ? `${inner.join(".")}: ` : "";
    const held = (isMissing ? missing : invalid)(field, label + said + hint);
    // A misspelt field explains a missing one.
    if (refusal === null || (refusal.reason === "MISSING" && !isMissing)) refusal = held;
  });
  return refusal;
}
