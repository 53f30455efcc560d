// Stored tokens. Each request reads its token from the database, so a revocation holds at once on
// every server. An open subscription makes no further request, so its token is checked on a timer.
import { createHash, randomBytes } from "node:crypto";
import { conflict, type Held, isHeld, notFound, outOfRange, quote } from "../base/held.js";
import { checkName, isStorable } from "../base/limits.js";
import type { PageRequest } from "../base/page.js";
import { isAmong } from "../db/batch.js";
import type { Database } from "../db/database.js";
import type { Session } from "../db/session.js";
import type { Clock } from "../time/clock.js";
import { formatInstant } from "../time/instant.js";
import { BUILT_IN, type Caller, NO_LIMITS, operatorOf, type Scope } from "./caller.js";
import { recordChanges } from "./changes.js";
import { defineScope, type TokenInput } from "./scope.js";
import type { AccessTables, TokenRow } from "./tables.js";

const SECRET_FORMAT = /^duly_[\w-]{43}$/;

export interface Token extends Scope {
  name: string;
  createdAt: number;
  createdBy: string;
}

export interface TokensOptions {
  db: Database;
  clock: Clock;
  /** The server has neither a token nor `authorize`. */
  isOpen: boolean;
}

export function looksLikeStoredToken(secret: string): boolean {
  return SECRET_FORMAT.test(secret);
}

const rows = (session: Session) => session.on<AccessTables>().selectFrom("tokens").selectAll();

export class Tokens {
  constructor(private readonly options: TokensOptions) {}

  /** By name. A caller with a prefix sees none. */
  async list(caller: Caller, { after, limit }: PageRequest<[name: string]>): Promise<Token[]> {
    if (caller.prefix !== null) return [];
    const query = rows(this.options.db.read).where("name", ">", after?.[0] ?? "");
    return (await query.orderBy("name").limit(limit).execute()).map((row) => ({
      ...scopeOf(row),
      name: row.name,
      createdAt: row.created_at,
      createdBy: row.created_by,
    }));
  }

  async create(
    caller: Caller,
    input: TokenInput,
  ): Promise<{ name: string; secret: string } | Held> {
    const author = operatorOf(caller, "createToken");
    const { db, clock, isOpen } = this.options;
    if (isOpen) {
      return conflict(
        null,
        "This server needs no token, so anyone who reaches it has full access and a token would limit nobody. Start it with DULY_TOKEN, or the library with token or authorize.",
      );
    }
    const { name } = input;
    const scope = checkTokenName(name) ?? checkExpiry(input, clock.now()) ?? defineScope(input);
    if (isHeld(scope)) return scope;
    const secret = `duly_${randomBytes(32).toString("base64url")}`;
    const row: TokenRow = {
      name,
      id: `tok_${randomBytes(12).toString("hex")}`,
      digest: digestOf(secret),
      scope: JSON.stringify(scope),
      created_at: clock.now(),
      created_by: caller.actor,
    };
    return db.write(async (tx) => {
      const insertion = tx.on<AccessTables>().insertInto("tokens").values(row);
      const added = insertion.onConflict((taken) => taken.column("name").doNothing());
      if (!(await added.returning("id").executeTakeFirst()))
        return conflict(
          "name",
          `A token is called ${quote(name)}. Revoke it, or choose another name.`,
        );
      await recordChanges(tx, this.options, author, [
        { kind: "TOKEN", subject: name, before: null, after: describe(scope) },
      ]);
      return { name, secret };
    });
  }

  async revoke(caller: Caller, name: string): Promise<{ id: string } | Held> {
    const author = operatorOf(caller, "revokeToken");
    const unknown = notFound("name", `There is no token called ${quote(name)}. Check the name.`);
    if (!isStorable(name)) return unknown;
    return this.options.db.write(async (tx) => {
      const deletion = tx.on<AccessTables>().deleteFrom("tokens").where("name", "=", name);
      const row = await deletion.returningAll().executeTakeFirst();
      if (!row) return unknown;
      await recordChanges(tx, this.options, author, [
        { kind: "TOKEN", subject: name, before: describe(scopeOf(row)), after: null },
      ]);
      return { id: row.id };
    });
  }

  // For the server, which has no caller yet.

  /** Also one that has expired. */
  async callerOf(secret: string): Promise<Caller | null> {
    const query = rows(this.options.db.read).where("digest", "=", digestOf(secret));
    const row = await query.executeTakeFirst();
    return row ? { ...scopeOf(row), actor: row.name, tokenId: row.id } : null;
  }

  hasExpired({ expiresAt }: Caller): boolean {
    return expiresAt !== null && expiresAt <= this.options.clock.now();
  }

  /** Those of the callers whose token has been revoked or has expired. */
  async lapsed(callers: readonly Caller[]): Promise<Set<Caller>> {
    const { read } = this.options.db;
    const ids = [...new Set(callers.flatMap(({ tokenId }) => tokenId ?? []))];
    const query = read.on<AccessTables>().selectFrom("tokens").select("id");
    const found = ids.length === 0 ? [] : await query.where(isAmong(read, "id", ids)).execute();
    const stored = new Set(found.map(({ id }) => id));
    return new Set(
      callers.filter(
        (caller) =>
          this.hasExpired(caller) || (caller.tokenId !== undefined && !stored.has(caller.tokenId)),
      ),
    );
  }
}

function checkTokenName(name: string): Held | null {
  if (!Object.values(BUILT_IN).some(({ actor }) => actor === name)) return checkName("name", name);
  return conflict("name", `${quote(name)} is Duly's own name for a caller. Choose another.`);
}

function checkExpiry({ expiresAt }: TokenInput, now: number): Held | null {
  if (expiresAt == null || expiresAt > now) return null;
  return outOfRange(
    "expiresAt",
    `${formatInstant(expiresAt)} is not in the future. Give a later time, or leave it out.`,
  );
}

function digestOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** A token from before tenant limits existed has none stored. */
function scopeOf(row: TokenRow): Scope {
  return { ...NO_LIMITS, ...(JSON.parse(row.scope) as Scope) };
}

function describe({ expiresAt, ...scope }: Scope): object {
  return { ...scope, expiresAt: expiresAt === null ? null : formatInstant(expiresAt) };
}
