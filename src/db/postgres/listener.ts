import pLimit from "p-limit";
import pg from "pg";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import type { OutgoingMessage, Transport } from "../broadcast.js";
import { PostgresMailbox } from "./mailbox.js";

const HEARTBEAT_MS = 2000;
const QUERY_TIMEOUT_MS = 5000;

/** PostgreSQL's own idle timeout misses a server that froze in the middle of a message. */
const END_STUCK_TRANSACTIONS = `select pg_terminate_backend(pid) from pg_stat_activity
  where application_name = 'duly' and usename = current_user and datname = current_database()
    and state = 'active' and wait_event in ('ClientRead', 'ClientWrite')
    and backend_xid is not null and state_change < clock_timestamp() - interval '15 seconds'`;

/** A server's one lasting connection. It holds the server lock and carries notifications. */
export class PostgresListener implements Transport {
  onMessage: (text: string) => void = () => {};
  onConnect: () => void = () => {};
  private client: pg.Client | null = null;
  private timer: NodeJS.Timeout | undefined;
  private readonly queue = pLimit(1);
  private failures = 0;
  private closed = false;
  private readonly mailbox: PostgresMailbox;

  constructor(
    private readonly config: pg.ClientConfig,
    schema: string,
    private readonly log: Logger,
  ) {
    this.mailbox = new PostgresMailbox(schema, (text) => this.onMessage(text));
  }

  /** False if the lock is refused. Once joined, it rejoins by itself. */
  async join(exclusive: boolean): Promise<boolean> {
    if (!(await this.connect(exclusive))) return false;
    this.scheduleTick(exclusive);
    return true;
  }

  async send(messages: OutgoingMessage[]): Promise<void> {
    const { client } = this;
    if (!client) return;
    await this.queue(() => this.mailbox.send(client, messages)).catch(() => this.drop(client));
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.queue(() => this.client?.end());
    this.client = null;
  }

  private scheduleTick(exclusive: boolean): void {
    if (this.closed) return;
    const delay = this.client ? HEARTBEAT_MS : Math.min(100 * 2 ** this.failures, HEARTBEAT_MS);
    this.timer = setTimeout(() => void this.queue(() => this.tick(exclusive)), delay);
  }

  private async tick(exclusive: boolean): Promise<void> {
    const { client } = this;
    try {
      if (client) {
        await client.query(END_STUCK_TRANSACTIONS);
        await this.mailbox.poll(client);
      } else if (!(await this.connect(exclusive))) throw new Error("another server holds the lock");
      this.failures = 0;
    } catch (error) {
      if (client) this.drop(client);
      if (this.failures++ === 0) {
        this.log.warn(
          { error: messageOf(error) },
          "Not listening for other servers; polling meanwhile",
        );
      }
    }
    clearTimeout(this.timer);
    this.scheduleTick(exclusive);
  }

  private async connect(exclusive: boolean): Promise<boolean> {
    const client = new pg.Client({ ...this.config, query_timeout: QUERY_TIMEOUT_MS });
    client.on("error", () => {
      if (this.client !== client) return;
      this.drop(client);
      clearTimeout(this.timer);
      this.scheduleTick(exclusive);
    });
    client.on("notification", ({ payload }) => this.mailbox.onNotification(payload ?? ""));
    try {
      await client.connect();
      const lock = exclusive ? "pg_try_advisory_lock" : "pg_try_advisory_lock_shared";
      const { rows } = await client.query<{ taken: boolean }>(
        `select ${lock}(hashtextextended($1, 0)) as taken`,
        [this.mailbox.channel],
      );
      if (!rows[0]?.taken) return false;
      await client.query(`listen "${this.mailbox.channel}"`);
      this.client = client;
      this.onConnect();
      return true;
    } finally {
      if (this.client !== client) this.drop(client);
    }
  }

  private drop(client: pg.Client): void {
    if (this.client === client) this.client = null;
    client.end().catch(() => {});
  }
}
