// Which servers are running on the database. Each renews a row of its own, since a lock says
// nothing about its holder, and a pooler in transaction mode cannot hold one at all.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { type RawBuilder, sql } from "kysely";
import { SetupError } from "../base/errors.js";
import { type Logger, silentLogger } from "../base/logger.js";
import { Loop } from "../base/loop.js";
import { ZONE_RULES } from "../time/zone-rules.js";
import type { Engine, WriteOptions } from "./engine.js";
import { newerFormatIn, type OwnTables, storedFormats, type TableSet } from "./migrate.js";
import type { Session } from "./session.js";

/** On PostgreSQL each heartbeat also rereads the database's clock, and finds a read-only primary. */
const HEARTBEAT_MS = { postgres: 2000, sqlite: 5000 };
/** A server that has been silent for this long counts as stopped. */
export const LIVE_MS = 15_000;
const RECHECK_MS = 200;

export interface LiveServer {
  id: string;
  /** Its host and process id, for people. */
  name: string;
  isExclusive: boolean;
  /** The tasks, commands and kinds that it can run. */
  provides: readonly string[];
  /** False for one that only saves, enqueues and serves. It then provides nothing. */
  runs: boolean;
  /** The tasks that it has, whether or not it runs them. */
  tasks: readonly string[];
  /** The digest of the schedules that its code declares. */
  declares?: string;
  zoneRules: string;
  seenAt: number;
}

type Identity = Omit<LiveServer, "seenAt">;

export interface Joining {
  /** It must be the only server: a manual clock, or a copy. */
  exclusive: boolean;
  provides?: readonly string[];
  runs?: boolean;
  tasks?: readonly string[];
  declares?: string;
  log?: Logger;
}

type Write = <Result>(
  work: (tx: Session) => Promise<Result>,
  options?: WriteOptions,
) => Promise<Result>;

export class Servers {
  /** Whether another server that runs events was live at this one's last heartbeat. */
  hadOthers = false;
  /** Called when a newer release has upgraded the database, which this server must then leave alone. */
  onNewerFormat: (format: string) => void = () => {};
  private self: Identity | null = null;
  private heartbeat: Loop | null = null;
  private renewedAt = Infinity;
  /**
   * The last time that this server was without the database. It assumes that the others were too.
   */
  private outage = { lastedMs: 0, endedAt: -Infinity };
  private warnedOf = new Set<string>();

  constructor(
    private readonly engine: Engine,
    private readonly sets: readonly TableSet[],
    private readonly write: Write,
  ) {}

  /** Null unless this process has joined. */
  get id(): string | null {
    return this.self?.id ?? null;
  }

  /**
   * Counts this process as a server until the database closes. Returns a real time at which no
   * other server ran, if one is known: every lease from before it is dead.
   */
  async join({
    exclusive,
    provides = [],
    runs = true,
    tasks = [],
    declares,
    log = silentLogger,
  }: Joining): Promise<number | null> {
    const lock = await this.engine.join(exclusive);
    if (!lock) throw this.refusal(exclusive);
    const name = `${hostname()}, process ${process.pid}`;
    const self = {
      id: randomUUID(),
      name,
      isExclusive: exclusive,
      provides,
      runs,
      tasks,
      declares,
      zoneRules: ZONE_RULES,
    };
    const isPostgres = this.engine.dialect === "postgres";
    if (isPostgres) await this.waitOutRivals(self);
    this.self = self;
    // SQLite's lock is proof enough, so a row there is only for the servers that share the file.
    if (isPostgres || !exclusive) {
      // A server must start on a full disk too.
      if (!isPostgres) await this.register(self, lock.aloneAt !== null).catch(() => {});
      this.heartbeat = new Loop(
        "Renewing the server's heartbeat",
        () => this.renew(self, log),
        log,
      );
      this.heartbeat.start();
    }
    return exclusive ? this.engine.realClock.now() : lock.aloneAt;
  }

  /** Changes what this server can run, and tells the others. */
  provide(provides: readonly string[]): void {
    if (this.self) this.self.provides = provides;
    this.heartbeat?.wake();
  }

  /** Always includes this server. */
  async live(session: Session): Promise<LiveServer[]> {
    const others = this.self?.isExclusive
      ? []
      : await this.others(session, this.self?.id, this.recentOutageMs());
    return this.self ? [{ ...this.self, seenAt: this.engine.realClock.now() }, ...others] : others;
  }

  /** All that at least one live server can run. */
  async provided(session: Session): Promise<Set<string>> {
    return new Set(
      (await this.live(session)).flatMap(({ runs, provides }) => (runs ? provides : [])),
    );
  }

  /** The tasks that at least one live server has, by name. */
  async tasks(session: Session): Promise<string[]> {
    return [...new Set((await this.live(session)).flatMap(({ tasks }) => tasks))].sort();
  }

  async leave(): Promise<void> {
    const { self, heartbeat } = this;
    this.self = null;
    if (!self || !heartbeat) return;
    await heartbeat.stop();
    const remove = (tx: Session): Promise<unknown> =>
      tx.on<OwnTables>().deleteFrom("duly_servers").where("id", "=", self.id).execute();
    // A row that cannot be removed expires.
    await this.write(remove, { lockWaitMs: 250 }).catch(() => {});
  }

  /** Throws if any server is live. An upgrade calls it, since a server reads only its own format. */
  async requireNone(tx: Session, hasHeartbeats: boolean): Promise<void> {
    // On SQLite every server holds a lock, so a row that is left over there means nothing.
    const goesByRows = hasHeartbeats && this.engine.dialect === "postgres";
    const isLive =
      (await this.engine.hasLockedServer(tx.run)) ||
      (goesByRows && (await anyLive(() => this.others(tx))));
    if (!isLive) return;
    throw new SetupError(
      "a server of an earlier release is running on it. Stop the old servers first, and then start this one. Nothing was changed.",
    );
  }

  private async waitOutRivals(self: Identity): Promise<void> {
    const findRivalsOrRegister = async (tx: Session): Promise<LiveServer[]> => {
      // Two that start together must not both find the other absent.
      await tx.locking(tx.on<OwnTables>().selectFrom("duly_installation").select("id")).execute();
      const others = await this.others(tx, self.id);
      const rivals = others.filter((other) => self.isExclusive || other.isExclusive);
      if (rivals.length === 0) await this.writeRow(tx, self);
      return rivals;
    };
    if (await anyLive(() => this.write(findRivalsOrRegister))) throw this.refusal(self.isExclusive);
  }

  private register(self: Identity, isAlone: boolean): Promise<void> {
    const write = async (tx: Session): Promise<void> => {
      if (isAlone) await tx.on<OwnTables>().deleteFrom("duly_servers").execute();
      await this.writeRow(tx, self);
    };
    return this.write(write, { lockWaitMs: 1000 });
  }

  private async renew(self: Identity, log: Logger): Promise<number> {
    const { others, formats } = await this.write(
      async (tx) => {
        await this.writeRow(tx, self);
        return {
          others: await this.others(tx, self.id, this.recentOutageMs()),
          formats: await storedFormats(tx),
        };
      },
      { lockWaitMs: 1000 },
    );
    this.noteRenewal();
    this.hadOthers = others.some(({ runs }) => runs);
    const newer = newerFormatIn(formats, this.sets);
    if (newer !== null) this.onNewerFormat(newer);
    const differing = others.filter(({ zoneRules }) => zoneRules !== self.zoneRules);
    for (const { name, zoneRules } of differing.filter(({ id }) => !this.warnedOf.has(id))) {
      log.warn(
        { zoneRules: self.zoneRules, otherServer: name, otherZoneRules: zoneRules },
        "Another server has other time zone rules, so the two may disagree on when a trigger is due",
      );
    }
    this.warnedOf = new Set(differing.map(({ id }) => id));
    return HEARTBEAT_MS[this.engine.dialect];
  }

  private noteRenewal(): void {
    const [lastedMs, now] = [this.recentOutageMs(), this.engine.realClock.now()];
    if (this.overdueMs() > HEARTBEAT_MS[this.engine.dialect])
      this.outage = { lastedMs, endedAt: now };
    this.renewedAt = now;
  }

  private overdueMs(): number {
    const dueAt = this.renewedAt + HEARTBEAT_MS[this.engine.dialect];
    return Math.max(0, this.engine.realClock.now() - dueAt);
  }

  /**
   * How long this server has just been without the database, or zero. After an outage every
   * heartbeat and lease is old, so they are all judged as that much younger for a while.
   */
  recentOutageMs(): number {
    const { lastedMs, endedAt } = this.outage;
    const isRecent = Math.abs(this.engine.realClock.now() - endedAt) < LIVE_MS;
    return this.overdueMs() + (isRecent ? lastedMs : 0);
  }

  private async writeRow(tx: Session, { id, ...details }: Identity): Promise<void> {
    const own = tx.on<OwnTables>();
    // Encoded to ASCII, which a database of any encoding can store.
    const row = {
      seen_at: this.engine.realClock.now(),
      details: encodeURI(JSON.stringify(details)),
    };
    const renewed = await own
      .updateTable("duly_servers")
      .set(row)
      .where("id", "=", id)
      .executeTakeFirst();
    if (renewed.numUpdatedRows > 0) return;
    await own.deleteFrom("duly_servers").where(this.silence(), ">", LIVE_MS).execute();
    await own
      .insertInto("duly_servers")
      .values({ id, ...row })
      .execute();
  }

  private async others(session: Session, ownId = "", excusedMs = 0): Promise<LiveServer[]> {
    const rows = await session
      .on<OwnTables>()
      .selectFrom("duly_servers")
      .selectAll()
      .where("id", "<>", ownId)
      .where(this.silence(), "<=", LIVE_MS + excusedMs)
      .execute();
    return rows.map(({ id, seen_at, details }) => ({
      ...(JSON.parse(decodeURI(details)) as Omit<LiveServer, "id" | "seenAt">),
      id,
      seenAt: seen_at,
    }));
  }

  /** In either direction, so that a row written under a wrong clock expires too. */
  private silence(): RawBuilder<number> {
    return sql`abs(seen_at - ${this.engine.realClock.now()})`;
  }

  private refusal(exclusive: boolean): SetupError {
    const { label } = this.engine;
    return new SetupError(
      exclusive
        ? `Another server is running on ${label}, and this needs the database to itself. Stop that server first.`
        : `A server with a manual clock is running on ${label}. Stop it first, or use another database.`,
    );
  }
}

/** A row may be all that is left of a killed server, so the rows are watched until one moves or all expire. */
async function anyLive(find: () => Promise<LiveServer[]>): Promise<boolean> {
  const first = await find();
  const isUnchanged = (server: LiveServer): boolean =>
    first.some(({ id, seenAt }) => id === server.id && seenAt === server.seenAt);
  for (let servers = first; servers.length > 0; servers = await find()) {
    if (!servers.every(isUnchanged)) return true;
    await sleep(RECHECK_MS);
  }
  return false;
}
