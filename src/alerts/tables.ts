import type { TableSet } from "../db/migrate.js";

export interface AlertRow {
  /** Sent as `webhook-id`. */
  id: string;
  /** Its place in the `--notify` list, so that alerts still arrive after a URL is corrected. Negative while it is unaddressed. */
  destination: number;
  type: string;
  data: string;
  /** The key of the attempt whose log it may quote, as JSON. */
  log_of: string | null;
  created_at: number;
  /** When to try next. A claim moves it on, which makes it the lease as well. */
  due_at: number;
  attempts: number;
}

/** A chat or a mailbox gets no message of this type until then. The type `*` stands for all. */
export interface AlertPauseRow {
  destination: number;
  type: string;
  ends_at: number;
}

export interface WebhookTables {
  alerts: AlertRow;
  alert_pauses: AlertPauseRow;
}

export const webhookTables: TableSet = {
  name: "webhooks",
  tables: { alerts: ["id"], alert_pauses: ["destination", "type"] },
  migrations: [
    ({ integer, text }) => [
      `create table alerts (
        id ${text} primary key,
        type ${text} not null,
        data ${text} not null,
        created_at ${integer} not null,
        due_at ${integer} not null,
        attempts ${integer} not null
      )`,
      "create index alerts_due on alerts (due_at, id)",
    ],
    ({ integer, text }) => [
      `create table alert_pauses (type ${text} primary key, ends_at ${integer} not null)`,
      "insert into alert_pauses values ('*', 0)",
    ],
    ({ integer, text }) => [
      `alter table alerts add column destination ${integer} not null default 0`,
      `alter table alerts add column log_of ${text}`,
      "drop index alerts_due",
      "create index alerts_due on alerts (destination, due_at)",
      "create index alerts_due_by_type on alerts (destination, type, due_at)",
      "alter table alert_pauses rename to old_alert_pauses",
      `create table alert_pauses (
        destination ${integer} not null, type ${text} not null, ends_at ${integer} not null,
        constraint alert_pauses_key primary key (destination, type)
      )`,
      "insert into alert_pauses select 0, type, ends_at from old_alert_pauses",
      "drop table old_alert_pauses",
    ],
  ],
};
