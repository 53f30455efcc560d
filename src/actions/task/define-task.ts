// Tasks whose payload has a schema. A defined task is still a plain function, so it runs wherever
// one does: in the server, as a task file's export, and under a retention check.
import { isDeepStrictEqual } from "node:util";
import { withUnlistedToken } from "../../base/attempt-token.js";
import { SetupError } from "../../base/errors.js";
import { type Held, invalid } from "../../base/held.js";
import type { Json } from "../../base/limits.js";
import {
  checkUnchanged,
  fieldAt,
  type Path,
  type Payload,
  refuseChanged,
} from "../../base/payload.js";
import type { Task, TaskContext, TaskEvent } from "../kind.js";
import { PermanentError } from "../verdicts.js";
import { describeError } from "./outcome.js";
import type { Issue, StandardSchema, Validation } from "./standard-schema.js";

export interface TaskDefinition<Input, Output> {
  /** Any Standard Schema, such as Zod's or Valibot's. `run` gets what it gives out. */
  payload?: StandardSchema<Input, Output>;
  run(this: void, event: TaskEvent<Output> & { token: string }, context: TaskContext): unknown;
}

/** `Input` is what may be enqueued for it. */
export interface DefinedTask<Input = unknown> {
  (event: TaskEvent<unknown>, context: TaskContext): unknown;
  readonly payloadSchema: StandardSchema<Input, unknown> | undefined;
}

/** A task whose payload is typed, and is checked both when it is stored and before it runs. */
export function defineTask<Output = Json, Input = Output>({
  payload: schema,
  run,
}: TaskDefinition<Input, Output>): DefinedTask<Input> {
  if (typeof run !== "function")
    throw new SetupError("defineTask needs a `run` function: defineTask({ payload, run }).");
  if (schema !== undefined && typeof schema?.["~standard"]?.validate !== "function") {
    throw new SetupError(
      "The `payload` of defineTask is not a Standard Schema. Give one from Zod 3.24 or later, Valibot or ArkType.",
    );
  }
  const task = async (event: TaskEvent<unknown>, context: TaskContext): Promise<unknown> => {
    if (!schema) return run(withUnlistedToken(event as TaskEvent<Output>), context);
    const result = await validate(schema, event.payload);
    if (result.issues) throw new PermanentError(refuseIssues(result.issues).message);
    return run(withUnlistedToken({ ...event, payload: result.value }, event.token), context);
  };
  return Object.assign(task, { payloadSchema: schema });
}

export function payloadSchemaOf(task: Task | undefined): StandardSchema | undefined {
  return (task as Partial<DefinedTask> | undefined)?.payloadSchema;
}

/** Held unless the JSON fits the schema, and the schema restores every value that JSON changed. */
export async function checkAgainst(
  schema: StandardSchema | undefined,
  payload: Payload,
): Promise<Held | null> {
  if (!schema) return checkUnchanged(payload);
  const { json, changed } = payload;
  try {
    const result = await validate(schema, json);
    if (result.issues) {
      const misfit = refuseIssues(result.issues);
      // "Expected a date, received a string" would puzzle a caller who did pass a Date.
      const cause = changed.find(({ path }) => fieldAt(path) === misfit.field);
      return cause ? refuseChanged(cause) : misfit;
    }
    const lost = changed.find(
      ({ path, value }) => !isDeepStrictEqual(valueAt(result.value, path), value),
    );
    return lost ? refuseChanged(lost) : null;
  } catch (error) {
    return invalid("payload", `The task's payload schema threw: ${describeError(error)}`);
  }
}

/** A payload that was left out is stored as null, where an optional schema expects undefined. */
async function validate<Output>(
  { "~standard": standard }: StandardSchema<unknown, Output>,
  payload: unknown,
): Promise<Validation<Output>> {
  const result = await standard.validate(payload);
  return result.issues && payload === null ? standard.validate(undefined) : result;
}

function refuseIssues([first]: readonly Issue[]): Held {
  const path = Array.from(first?.path ?? [], (step) =>
    String(typeof step === "object" ? step.key : step),
  );
  const field = fieldAt(path);
  return invalid(
    field,
    describeError(`${field} does not fit the task's schema: ${first?.message}`),
  );
}

function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value as Record<typeof key, unknown> | null)?.[key], root);
}
