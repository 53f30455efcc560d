// `duly token create`, `list` and `revoke`.
import { type Held, invalid, isHeld, missing, quote } from "../../base/held.js";
import { LIMITS } from "../../base/limits.js";
import { limitsInWords } from "../../base/token-words.js";
import type { Access, Client, Token } from "../../client/index.js";
import { parseDuration } from "../../time/duration.js";
import { parseInstant } from "../../time/instant.js";
import { collect, type ServerCommand } from "../connect.js";
import { asTyped } from "../flags.js";
import { printNote, printResult } from "../output.js";
import { printable } from "../printable.js";
import { type Cell, type Column, table } from "../table.js";
import { serverNow } from "./select.js";
import { timeColumn } from "./times.js";

interface CreateFlags {
  access?: Access;
  prefix?: string;
  tasks?: string[];
  webhookOrigins?: string[];
  group?: string;
  maxSchedules?: number;
  minInterval?: string;
  expires?: string;
}

export const create: ServerCommand<CreateFlags> = async (client, flags, name) => {
  const { access, prefix, tasks, webhookOrigins, group, maxSchedules, minInterval, expires } =
    flags;
  if (!access)
    return missing("access", "Say with --access what the token may do.", ["full", "read-only"]);
  const expiresAt = expires === undefined ? null : await readExpiry(client, expires);
  if (isHeld(expiresAt)) return expiresAt;
  const unknown = await unknownTasks(client, tasks ?? []);
  const created = await client.createToken({
    input: {
      name,
      access,
      prefix,
      tasks,
      webhookOrigins,
      group,
      maxSchedules,
      minInterval,
      expiresAt,
    },
  });
  if (created.__typename === "Held") return created;
  // The secret alone is on standard output, so that a script can take it.
  printResult(created, flags, ({ secret }) => secret);
  if (!flags.json) printNote(`Created ${quote(name)}. Its secret cannot be shown again.`);
  for (const task of unknown) {
    printNote(
      `Note: This server has no task or command called ${quote(task)}. If that is a mistake, revoke the token and create it again.`,
    );
  }
};

/** These are allowed, since another server or a later deployment may have them. */
async function unknownTasks(client: Client, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const known = [...(await client.tasks()), ...(await client.commands())];
  return names.filter((name) => !known.includes(name));
}

async function readExpiry(client: Client, text: string): Promise<Date | Held> {
  const duration = parseDuration("expires", text);
  const at = isHeld(duration) ? parseInstant(text) : (await serverNow(client)) + duration;
  if (at !== null) return new Date(at);
  return invalid("expires", "Write --expires like 2027-01-01T00:00:00Z, or like 90d.");
}

export const list: ServerCommand<object> = async (client, flags) => {
  const { prefix } = await client.grant();
  if (prefix !== null) return invalid(null, "Listing tokens needs a DULY_TOKEN with no prefix.");
  const tokens = await collect(client.iterate.tokens({ first: LIMITS.page }));
  const now = await serverNow(client);
  const allowed = (names: string[] | null): string => (names ? names.join(",") || "none" : "all");
  const expires = timeColumn("EXPIRES", ({ expiresAt }: Token) => expiresAt);
  const expiry = (token: Token): Cell => {
    if (token.expiresAt === null) return "never";
    return Date.parse(token.expiresAt) > now
      ? expires.cell(token)
      : { text: "expired", colour: "red" };
  };
  const columns: Column<Token>[] = [
    { title: "NAME", cell: ({ name }) => name, leastWidth: 16 },
    { title: "ACCESS", cell: ({ access }) => asTyped(access) },
    { title: "PREFIX", cell: (token) => token.prefix ?? "-", leastWidth: 12 },
    { title: expires.title, cell: expiry },
    { title: "TASKS", cell: ({ tasks }) => allowed(tasks), leastWidth: 12, optional: true },
    {
      title: "WEBHOOKS",
      cell: ({ webhookOrigins }) => allowed(webhookOrigins),
      leastWidth: 12,
      optional: true,
    },
    { title: "LIMITS", cell: (token) => limitsInWords(token) ?? "-", optional: true },
  ];
  printResult(tokens, flags, () => (tokens.length === 0 ? "No tokens." : table(columns, tokens)));
};

export const revoke: ServerCommand<object> = async (client, flags, name) => {
  const revoked = await client.revokeToken({ name });
  if (revoked.__typename === "Held") return revoked;
  printResult(revoked, flags, () => printable(`Revoked ${quote(name)}.`));
};
