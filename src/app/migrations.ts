import { accessTables } from "../access/tables.js";
import { logTables } from "../actions/logs/store.js";
import type { TableSet } from "../db/migrate.js";
import { filterTables } from "../filters/tables.js";
import { problemTables } from "../problems/store.js";
import { retentionTables } from "../retention/tables.js";
import { schedulerTables } from "../scheduler/migrations.js";
import { webhookTables } from "../alerts/tables.js";
import { declarationTables } from "./declared/store.js";

/** Every feature's tables. Together they are the stored format. */
export const TABLE_SETS: readonly TableSet[] = [
  schedulerTables,
  problemTables,
  logTables,
  webhookTables,
  filterTables,
  retentionTables,
  accessTables,
  declarationTables,
];
