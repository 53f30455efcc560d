// Carries broadcast messages between servers on PostgreSQL, by `NOTIFY` with a table behind it.
import { randomUUID } from "node:crypto";
import type pg from "pg";
import { stopwatch } from "../../time/clock.js";
import type { OutgoingMessage } from "../broadcast.js";
import { channelOf } from "./notification.js";

const STORED_SECONDS = 10;

/**
 * Each message goes out as a notification. One that is more than a wake-up is also kept in a table
 * for a few seconds, where a poll finds it if the notification is lost.
 */
export class PostgresMailbox {
  readonly channel: string;
  private readonly table: string;
  /** The kept messages that this server sent or has had, with when. */
  private readonly seen = new Map<string, number>();

  constructor(
    schema: string,
    private readonly deliver: (text: string) => void,
  ) {
    this.channel = channelOf(schema);
    this.table = `"${schema}".duly_messages`;
  }

  async send(client: pg.Client, messages: readonly OutgoingMessage[]): Promise<void> {
    const ids = messages.map(({ isStored }) => (isStored ? randomUUID() : ""));
    for (const id of ids) if (id) this.seen.set(id, stopwatch());
    await client.query(
      `with messages as (select * from unnest($2::text[], $3::text[]) as message(id, body)),
        kept as (insert into ${this.table} select id, body, clock_timestamp() from messages where id <> '')
      select pg_notify($1, id || ' ' || body) from messages`,
      [this.channel, ids, messages.map(({ text }) => text)],
    );
  }

  onNotification(payload: string): void {
    const space = payload.indexOf(" ");
    this.receive(payload.slice(0, space), payload.slice(space + 1));
  }

  async poll(client: pg.Client): Promise<void> {
    for (const [id, at] of this.seen)
      if (at < stopwatch() - 2000 * STORED_SECONDS) this.seen.delete(id);
    const since = `now() - interval '${STORED_SECONDS} seconds'`;
    const { rows } = await client.query<{ id: string; body: string }>(
      `with expired as (delete from ${this.table} where id in
        (select id from ${this.table} where sent_at < ${since} for update skip locked))
      select id, body from ${this.table} where sent_at >= ${since} and id <> all($1::text[]) order by sent_at`,
      [[...this.seen.keys()]],
    );
    for (const { id, body } of rows) this.receive(id, body);
  }

  private receive(id: string, text: string): void {
    if (this.seen.has(id)) return;
    if (id) this.seen.set(id, stopwatch());
    this.deliver(text);
  }
}
