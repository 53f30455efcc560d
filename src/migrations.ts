import type { TableSet } from "./db/migrate.js";

/** Every feature's tables. Together they are the stored format. */
export const TABLE_SETS: readonly TableSet[] = [];
