// Lends connections to PostgreSQL. Requests, long reads and the scheduler each have a pool, so that
// none of them can use up the connections of another.
import pg from "pg";
import type { Lane } from "../engine.js";
import { Connection } from "./connection.js";
import { isStalePrepared, sqlStateOf, translate } from "./errors.js";
import type { Routes } from "./routes.js";

export const POOL_SIZES: Record<Lane, number> = { requests: 6, longReads: 2, background: 4 };
const READ_ONLY = "25006";

/** Every pooled connection. After a failover they lead to the wrong place, and are replaced. */
export class Pools {
  private readonly pools: Record<Lane, pg.Pool>;
  private readonly open = new Set<Connection>();

  constructor(private readonly routes: Routes) {
    const { open } = this;
    class Client extends Connection {
      constructor(options?: pg.ClientConfig) {
        super({ ...options, ...routes.config });
        open.add(this);
        this.connection.once("end", () => open.delete(this));
        // The pool forgets a client whose sign-in failed without closing it, which keeps the process alive.
        this.connection.on("error", () => this.connection.stream.destroy());
        this.on("error", ignore);
      }
    }
    const poolFor = (lane: Lane): pg.Pool =>
      new pg.Pool({ ...routes.config, max: POOL_SIZES[lane], pipeline: true, Client }).on(
        "error",
        ignore,
      );
    this.pools = {
      requests: poolFor("requests"),
      longReads: poolFor("longReads"),
      background: poolFor("background"),
    };
  }

  /** Lends a connection. */
  async use<Result>(
    lane: Lane,
    work: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    await this.routes.find();
    const client = (await this.pools[lane].connect().catch((error: unknown) => {
      this.routes.forget();
      translate(error);
    })) as Connection & pg.PoolClient;
    if (client.isRetired) {
      client.release(true);
      return this.use(lane, work);
    }
    try {
      return await work(client);
    } catch (error) {
      // A new connection may find the primary, if this is no longer it, and prepares statements anew.
      if (sqlStateOf(error) === READ_ONLY || isStalePrepared(error)) {
        for (const each of this.open) each.isRetired = true;
        this.routes.forget();
      }
      throw error;
    } finally {
      client.release(client.isRetired);
    }
  }

  /** For when no answer will ever come. */
  cutAll(): void {
    for (const connection of this.open) connection.cut();
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.pools).map((pool) => pool.end()));
  }
}

/** A broken connection also fails the query that uses it, which is where it is handled. */
function ignore(): void {}
