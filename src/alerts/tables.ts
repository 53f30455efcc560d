import type { TableSet } from "../db/migrate.js";

export interface AlertRow {
  /** Sent as `webhook-id`. */
  id: string;
  type: string;
  data: string;
  created_at: number;
  /** When to try next. A claim moves it on, which makes it the lease as well. */
  due_at: number;
  attempts: number;
}

/** A chat gets no message of this type of alert until then. The type `*` stands for all. */
export interface AlertPauseRow {
  type: string;
  ends_at: number;
}

export interface WebhookTables {
  alerts: AlertRow;
  alert_pauses: AlertPauseRow;
}

export const webhookTables: TableSet = {
  name: "webhooks",
  tables: { alerts: ["id"], alert_pauses: ["type"] },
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
  ],
};
