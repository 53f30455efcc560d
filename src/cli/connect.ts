// What every command that talks to a server shares: the client, and its refusals in the command
// line's words.
import { SetupError } from "../base/errors.js";
import { type Held, notFound, quote } from "../base/held.js";
import { type Client, ClientError, createClient } from "../client/index.js";
import { asTyped, type ServerFlags } from "./flags.js";
import { printHeld } from "./output.js";

/** Prints its own result, or returns a Held. */
export type ServerCommand<Flags, Subject = string> = (
  client: Client,
  flags: Flags & ServerFlags,
  subject: Subject,
) => Promise<RemoteHeld | void>;

/** Not every reply selects `held` itself. */
export type RemoteHeld = Omit<Held, "held">;

const ADVICE: Record<string, string> = {
  cancelPending: "Add --cancel-pending or --keep-pending.",
  discardEvents: "Add --discard-events or --keep-events.",
  withHistory: "On the command line, that is --with-history.",
  mode: "Give it as --mode.",
  ifExists: "Add --if-exists keep or --if-exists replace.",
};
const COMMAND_OF: Record<string, string> = {
  abortEvent: "duly abort",
  backfillSchedule: "duly backfill",
  cancelEvent: "duly cancel",
  dismissProblems: "duly dismiss",
  endSchedule: "duly end",
  resumeSchedule: "duly resume",
  retryEvent: "duly retry",
  rewindSchedules: "duly rewind",
  runSchedule: "duly run",
};
const MUTATION = new RegExp(`\\b(${Object.keys(COMMAND_OF).join("|")})\\b`, "g");

export async function runOnServer<Flags, Subject>(
  command: ServerCommand<Flags, Subject>,
  flags: Flags & ServerFlags,
  subject: Subject,
): Promise<void> {
  const refusal = await withClient(flags.url, (client) => command(client, flags, subject));
  if (!refusal) return;
  const held: Held = { ...refusal, held: true };
  printHeld(flags.json ? held : inFlags(held), flags);
}

/** Lends a client that has the token in DULY_TOKEN, and says so when the server wants another. */
export async function withClient<Result>(
  url: string,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const token = process.env.DULY_TOKEN?.trim();
  const client = createClient({ url: checkUrl(url), token });
  try {
    return await use(client);
  } catch (error) {
    if (!(error instanceof ClientError) || error.code !== "UNAUTHENTICATED") throw error;
    throw new SetupError(
      token
        ? "The server does not accept DULY_TOKEN."
        : "The server needs a token. Set DULY_TOKEN.",
    );
  }
}

/** No message repeats the address, which may hold a password. */
function checkUrl(url: string): string {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new SetupError("Write --url or DULY_URL in full, as in http://127.0.0.1:4000.");
  }
  if (new URL(url).username === "" && new URL(url).password === "") return url;
  throw new SetupError("The server's address takes no user or password. Set DULY_TOKEN.");
}

export function inCommands(message: string): string {
  return message.replace(MUTATION, (name) => COMMAND_OF[name] as string);
}

function inFlags(held: Held): Held {
  const message = [inCommands(held.message), ADVICE[held.field ?? ""]].join(" ").trimEnd();
  if (held.field === "mode") return { ...held, message, choices: held.choices.map(asTyped) };
  return { ...held, message, choices: ADVICE[held.field ?? ""] ? [] : held.choices };
}

export function noSuchSchedule(name: string): Held {
  return notFound("name", `There is no schedule called ${quote(name)}. See duly list.`);
}

export async function collect<Item>(items: AsyncIterable<Item>, most = Infinity): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) if (all.push(item) >= most) break;
  return all;
}
