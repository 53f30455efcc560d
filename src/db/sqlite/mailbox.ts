// Carries broadcast messages between servers that share one SQLite file, by polling a table.
import { silentLogger } from "../../base/logger.js";
import { Loop } from "../../base/loop.js";
import { systemClock } from "../../time/clock.js";
import type { OutgoingMessage, Transport } from "../broadcast.js";
import type { Engine, Transaction } from "../engine.js";
import { LIVE_MS } from "../servers.js";

const STORED_MS = 10_000;
const POLL_MS = { alone: 1000, withOthers: 50 };

/** Messages between servers on one file, through a table. A server that is alone writes none. */
export class SqliteMailbox implements Transport {
  onMessage: (text: string) => void = () => {};
  onConnect: () => void = () => {};
  private lastId: number | null = null;
  // The scheduler's loops report a database that cannot be read.
  private readonly polling = new Loop("Polling", () => this.poll(), silentLogger);

  constructor(private readonly engine: Engine) {}

  async start(): Promise<void> {
    const [last] = await this.select<{ id: number | null }>(
      "select max(id) as id from duly_messages",
    );
    this.lastId = last?.id ?? 0;
    this.polling.start();
  }

  /** Whether another server has the file. */
  async sendsAll(): Promise<boolean> {
    if (this.lastId === null) return false;
    const recent = "select 1 from duly_servers where seen_at > ? limit 2";
    const servers = await this.select(recent, systemClock.now() - LIVE_MS).catch(() => []);
    return servers.length > 1;
  }

  async send(messages: OutgoingMessage[]): Promise<void> {
    const stored = messages.filter(({ isStored }) => isStored);
    if (stored.length === 0 || !(await this.sendsAll())) return;
    const now = systemClock.now();
    const write = async ({ run, commit }: Transaction): Promise<void> => {
      for (const { text } of stored) {
        await run({
          sql: "insert into duly_messages (body, sent_at) values (?, ?)",
          parameters: [text, now],
        });
      }
      // Delete after the insert, so that the row with the highest id stays and SQLite gives no id
      // twice.
      await run({
        sql: "delete from duly_messages where abs(sent_at - ?) > ?",
        parameters: [now, STORED_MS],
      });
      await commit();
    };
    await this.engine.transaction(write, {}, "background").catch(() => {});
  }

  close(): Promise<void> {
    return this.polling.stop();
  }

  private async poll(): Promise<number> {
    const unread = "select id, body from duly_messages where id > ? order by id";
    for (const { id, body } of await this.select<{ id: number; body: string }>(
      unread,
      this.lastId,
    )) {
      this.lastId = id;
      this.onMessage(body);
    }
    return (await this.sendsAll()) ? POLL_MS.withOthers : POLL_MS.alone;
  }

  private async select<Row>(sql: string, ...parameters: unknown[]): Promise<Row[]> {
    return (await this.engine.run({ sql, parameters }, "background")).rows as Row[];
  }
}
