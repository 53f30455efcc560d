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

export interface WebhookTables {
  alerts: AlertRow;
}

export const webhookTables: TableSet = {
  name: "webhooks",
  tables: { alerts: ["id"] },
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
  ],
};
