// What each kind of action means for access: whether a token with a prefix may have it, and which
// of its parts are secret.
import type { Caller } from "../access/caller.js";
import { type Held, invalid, notFound, quote, within } from "../base/held.js";
import type { Action, ActionInput } from "./kind.js";
import { originOf, publicUrlOf } from "./webhook/target.js";

const MOST_CHOICES = 20;

export interface Split {
  shown: unknown;
  /** By field, as text to compare. */
  secrets?: Record<string, string>;
}

interface Rules<Definition> {
  /** It gets an input too, so it reads only what that shares with a definition. */
  refusal(caller: Caller, action: Definition): Held | null;
  split(action: Definition): Split;
}

const RULES: { [Kind in keyof Action]-?: Rules<NonNullable<Action[Kind]>> } = {
  task: {
    refusal: (caller, name) => refuseTask(caller, null, name),
    split: (shown) => ({ shown }),
  },
  command: {
    refusal: (caller, { name }) => refuseTask(caller, "name", name),
    split: ({ env, ...rest }) => ({
      shown: { ...rest, env: env.map(({ name }) => name) },
      secrets: { env: JSON.stringify(env) },
    }),
  },
  webhook: {
    refusal({ webhookOrigins: origins }, { url }) {
      const origin = URL.canParse(url.trim()) ? originOf({ url: url.trim() }) : "";
      if (origins === null || origins.includes(origin)) return null;
      const allowed = origins.length === 0 ? "no webhook" : "only its webhookOrigins";
      return invalid("url", `This token may call ${allowed}.`, asChoices(origins));
    },
    split(target) {
      const { headers, secret, ...rest } = target;
      return {
        shown: { ...rest, url: publicUrlOf(target), headers: headers.map(({ name }) => name) },
        secrets: {
          secret,
          headers: JSON.stringify(headers),
          ...(target.secretUrl && { url: target.url }),
        },
      };
    },
  },
  retentionCheck: {
    refusal: ({ prefix }) =>
      prefix === null ? null : invalid(null, "A retention check needs a token with no prefix."),
    split: (shown) => ({ shown }),
  },
};

function partsOf(action: ActionInput | null): [kind: string, Rules<unknown>, part: unknown][] {
  return (Object.keys(RULES) as (keyof Action)[]).flatMap((kind) =>
    action?.[kind] == null ? [] : [[kind, RULES[kind], action[kind]]],
  );
}

/** Held unless the caller may save or run this action. */
export function refuseAction(caller: Caller, action: ActionInput | null): Held | null {
  if (caller.prefix === null) return null;
  for (const [kind, rules, part] of partsOf(action)) {
    const refusal = rules.refusal(caller, part);
    if (refusal) return within(`action.${kind}`, refusal);
  }
  return null;
}

/** An action without its secrets, and those by their paths in a schedule's input. */
export function splitSecrets(action: Action | null): Required<Split> {
  const [found] = partsOf(action);
  if (!found) return { shown: null, secrets: {} };
  const [kind, rules, part] = found;
  const { shown, secrets = {} } = rules.split(part);
  const paths = Object.entries(secrets).map(([field, text]) => [`action.${kind}.${field}`, text]);
  return { shown: { [kind]: shown }, secrets: Object.fromEntries(paths) as Record<string, string> };
}

/** The same answer whether or not the server has it. */
function refuseTask({ tasks }: Caller, field: string | null, name: string): Held | null {
  if (tasks === null || tasks.includes(name)) return null;
  const message = `${quote(name)} is not among this token's tasks and commands.`;
  return notFound(field, message, asChoices(tasks));
}

function asChoices(names: readonly string[]): readonly string[] {
  return names.length <= MOST_CHOICES ? names : [];
}
