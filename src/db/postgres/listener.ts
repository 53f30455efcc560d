// A server's one lasting connection. It carries notifications, and notices a database that has
// vanished without closing its connections.
import pLimit from "p-limit";
import pg from "pg";
import { messageOf } from "../../base/errors.js";
import type { Logger } from "../../base/logger.js";
import type { OutgoingMessage, Transport } from "../broadcast.js";
import { isPooled } from "./connection.js";
import { PostgresMailbox } from "./mailbox.js";
import type { Routes } from "./routes.js";

const POLL_MS = 2000;
/** Nothing that this connection asks takes long, so after this many seconds the database is gone. */
const SILENT_SECONDS = 5;
/** How long a statement may wait in the queue of a pooler that still answers. */
const QUEUED_SECONDS = 60;

/** PostgreSQL's own idle timeout misses a server that froze in the middle of a message. */
const END_STUCK_TRANSACTIONS = `select pg_terminate_backend(pid) from pg_stat_activity
  where application_name = 'duly' and usename = current_user and datname = current_database()
    and state = 'active' and wait_event in ('ClientRead', 'ClientWrite')
    and backend_xid is not null and state_change < clock_timestamp() - interval '15 seconds'`;

export class PostgresListener implements Transport {
  onMessage: (text: string) => void = () => {};
  onConnect: () => void = () => {};
  private client: pg.Client | null = null;
  /** True once it is known that no pooler is between this connection and PostgreSQL. */
  private isDirect = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly queue = pLimit(1);
  private failures = 0;
  private closed = false;
  private readonly mailbox: PostgresMailbox;

  constructor(
    private readonly routes: Routes,
    schema: string,
    private readonly log: Logger,
    private readonly onSilence: () => void,
  ) {
    this.mailbox = new PostgresMailbox(schema, (text) => this.onMessage(text));
  }

  /** Once it has connected, it connects again by itself. */
  async start(): Promise<void> {
    await this.connect();
    this.scheduleTick();
  }

  async sendsAll(): Promise<boolean> {
    return false;
  }

  async send(messages: OutgoingMessage[]): Promise<void> {
    const { client } = this;
    if (!client) return;
    await this.queue(() => this.watchQuery(client, this.mailbox.send(client, messages))).catch(() =>
      this.drop(client),
    );
  }

  async close(): Promise<void> {
    this.closed = true;
    clearTimeout(this.timer);
    await this.queue(async () => {
      const { client } = this;
      this.client = null;
      if (client) await this.watch(client, client.end());
    });
  }

  private scheduleTick(): void {
    clearTimeout(this.timer);
    if (this.closed) return;
    const delay = this.client ? POLL_MS : Math.min(100 * 2 ** this.failures, POLL_MS);
    this.timer = setTimeout(() => void this.queue(() => this.tick()), delay);
  }

  private async tick(): Promise<void> {
    const { client } = this;
    try {
      if (client) {
        await this.watchQuery(client, client.query(END_STUCK_TRANSACTIONS));
        await this.watchQuery(client, this.mailbox.poll(client));
      } else await this.connect();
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
    this.scheduleTick();
  }

  private async connect(): Promise<void> {
    await this.routes.find();
    this.isDirect = false;
    const client = new pg.Client({ ...this.routes.config, connectionTimeoutMillis: 0 });
    client.on("error", () => {
      if (this.client !== client) return;
      this.drop(client);
      this.scheduleTick();
    });
    client.on("notification", ({ payload }) => this.mailbox.onNotification(payload ?? ""));
    try {
      await this.watch(client, client.connect());
      const backend = client.query<{ pid: number }>("select pg_backend_pid() as pid");
      this.isDirect = !isPooled(client, (await this.watchQuery(client, backend)).rows[0]?.pid);
      // In transaction mode the session goes on to other clients, which would get the notifications.
      if (this.isDirect || this.routes.settings.hasOwnSessions)
        await this.watchQuery(client, client.query(`listen "${this.mailbox.channel}"`));
      this.client = client;
      this.onConnect();
    } finally {
      if (this.client !== client) this.drop(client);
    }
  }

  /** Behind a pooler, a statement with no answer may only be waiting for a free connection. */
  private watchQuery<Result>(client: pg.Client, answer: Promise<Result>): Promise<Result> {
    return this.watch(client, answer, !this.isDirect);
  }

  /** Counts timer ticks in place of time, so that a frozen or busy server does not blame the database. */
  private async watch<Result>(
    client: pg.Client,
    answer: Promise<Result>,
    mayBeQueued = false,
  ): Promise<Result> {
    let seconds = 0;
    let isSettled = false;
    const judgeSilence = async (): Promise<void> => {
      const isQueued = mayBeQueued && (await this.routes.isAnswering());
      if (isSettled || (isQueued && seconds < QUEUED_SECONDS && !this.closed)) return;
      client.connection.stream.destroy();
      if (isQueued) return;
      this.log.warn({}, "The database does not answer. Replacing every connection");
      this.onSilence();
    };
    const timer = setInterval(() => {
      if (++seconds % SILENT_SECONDS === 0) void judgeSilence();
    }, 1000);
    return answer.finally(() => {
      isSettled = true;
      clearInterval(timer);
    });
  }

  private drop(client: pg.Client): void {
    if (this.client === client) this.client = null;
    this.routes.forget();
    this.watch(client, client.end()).catch(() => {});
  }
}
