// Opens every kind of action on a server, and puts them behind the one interface that the scheduler uses.
import { hideTokens } from "../base/attempt-token.js";
import { invalid, isHeld, missing, within } from "../base/held.js";
import { checkUnchanged } from "../base/payload.js";
import type { Action, ActionRunner, Actions } from "./kind.js";
import { ACTION_KINDS, KIND_NAMES, type KindName, kindsOf, type ServerParts } from "./kinds.js";

type Runner = ActionRunner<unknown, unknown>;

export function openActions(parts: ServerParts): Actions {
  const runners = Object.fromEntries(
    KIND_NAMES.map((name) => [name, ACTION_KINDS[name].open(parts)]),
  ) as Record<KindName, Runner>;

  /** Calls `use` with the runner that the action's one field names. */
  function withRunner<Result>(
    action: Action,
    use: (runner: Runner, definition: unknown) => Result,
  ): Result {
    const [found] = kindsOf(action);
    if (!found) throw new Error(`This server has no action of kind ${Object.keys(action).join()}.`);
    return use(runners[found.name], found.definition);
  }

  return {
    get provides() {
      return KIND_NAMES.flatMap((name) => runners[name].provides);
    },
    define(input, previous, live) {
      const [found, another] = kindsOf(input);
      if (another)
        return invalid(null, "An action does one thing. Keep one of its fields.", KIND_NAMES);
      if (!found) {
        const message = "The action is empty. Give one of its fields, or leave it out.";
        return missing(null, message, KIND_NAMES);
      }
      const { name } = found;
      const defined = runners[name].define(input[name], previous?.[name] ?? null, live);
      if (isHeld(defined)) return within(name, defined);
      return {
        ...defined,
        definition: { [name]: defined.definition },
        warnings: defined.warnings?.map((warning) => within(name, warning)) ?? [],
      };
    },
    requirementOf: (action) => withRunner(action, (runner, own) => runner.requirementOf(own)),
    dependencyOf: (action) => withRunner(action, (runner, own) => runner.dependencyOf(own)),
    pingSecretOf: (action) =>
      withRunner(action, (runner, own) => runner.pingSecretOf?.(own) ?? null),
    mayDefer: (action) => withRunner(action, (runner, own) => runner.mayDefer?.(own) ?? false),
    canBeStopped: (action) => withRunner(action, (runner, own) => runner.canBeStopped(own)),
    async checkPayload(action, payload) {
      const [found] = kindsOf(action);
      const runner = found && runners[found.name];
      return runner?.checkPayload?.(found?.definition, payload) ?? checkUnchanged(payload);
    },
    async run(action, event, context) {
      const outcome = await withRunner(action, (runner, own) => runner.run(own, event, context));
      return { ...outcome, output: hideTokens(outcome.output) };
    },
    async stop() {
      await Promise.all(KIND_NAMES.map((name) => runners[name].stop()));
    },
  };
}
