import type { TableSet } from "../db/migrate.js";

export interface RetentionTables {
  retention_reports: {
    id: string;
    /** The order of storing, which `checked_at` cannot give under a clock that stands still. */
    serial: number;
    task: string;
    checked_at: number;
    /** The rest of the report, as JSON. */
    findings: string;
  };
}

export const retentionTables: TableSet = {
  name: "retention",
  tables: { retention_reports: ["id"] },
  migrations: [
    ({ integer, text }) => [
      `create table retention_reports (
        id ${text} primary key,
        serial ${integer} not null unique,
        task ${text} not null,
        checked_at ${integer} not null,
        findings ${text} not null
      )`,
      "create index retention_reports_by_task on retention_reports (task, serial)",
      "create index retention_reports_by_time on retention_reports (checked_at)",
    ],
  ],
};
