import pg from "pg";
import type { Lane } from "../engine.js";
import { sqlStateOf, translate } from "./errors.js";

export const POOL_SIZES: Record<Lane, number> = { requests: 6, longReads: 2, background: 4 };
const READ_ONLY = "25006";

/** Every pooled connection. After a failover they lead to the wrong place, and are replaced. */
export class Pools {
  private readonly pools: Record<Lane, pg.Pool>;
  private readonly open = new Set<pg.Client>();
  private readonly retired = new WeakSet<object>();

  constructor(config: pg.ClientConfig) {
    const { open } = this;
    class Client extends pg.Client {
      constructor(options?: pg.ClientConfig) {
        super(options);
        open.add(this);
        this.connection.once("end", () => open.delete(this));
        // The pool forgets a client whose sign-in failed without closing it, which keeps the process alive.
        this.connection.on("error", () => this.connection.stream.destroy());
        this.on("error", ignore);
      }
    }
    const poolFor = (lane: Lane): pg.Pool =>
      new pg.Pool({ ...config, max: POOL_SIZES[lane], Client }).on("error", ignore);
    this.pools = {
      requests: poolFor("requests"),
      longReads: poolFor("longReads"),
      background: poolFor("background"),
    };
  }

  /** Lends a connection. One that `work` leaves in doubt must be given to `retire`. */
  async use<Result>(lane: Lane, work: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pools[lane].connect().catch(translate);
    if (this.retired.has(client)) {
      client.release(true);
      return this.use(lane, work);
    }
    try {
      return await work(client);
    } catch (error) {
      // The database is no longer the primary. A new connection may find the one that is.
      if (sqlStateOf(error) === READ_ONLY) for (const each of this.open) this.retire(each);
      throw error;
    } finally {
      client.release(this.retired.has(client));
    }
  }

  /** It finishes what it is doing, and is not lent again. */
  retire(client: object): void {
    this.retired.add(client);
  }

  /** Fails whatever waits on a connection, for when no answer will ever come. */
  cutAll(): void {
    for (const client of this.open) {
      this.retire(client);
      client.connection.stream.destroy();
    }
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.pools).map((pool) => pool.end()));
  }
}

/** A broken connection also fails the query that uses it, which is where it is handled. */
function ignore(): void {}
