import type { TableSet } from "../db/migrate.js";

export const SUBJECT_KINDS = ["SCHEDULE", "GROUP", "FILTER", "COLLECTION", "TOKEN"] as const;
export type SubjectKind = (typeof SUBJECT_KINDS)[number];

export interface TokenRow {
  name: string;
  id: string;
  /** SHA-256 of the secret. That is 256 random bits, so a slow hash would add nothing. */
  digest: string;
  /** JSON. */
  scope: string;
  created_at: number;
  created_by: string;
}

export interface ChangeRow {
  at: number;
  /** Orders the changes of one millisecond. */
  id: string;
  actor: string;
  operation: string;
  kind: SubjectKind;
  subject: string;
  /** JSON. */
  before: string | null;
  after: string | null;
}

export interface AccessTables {
  tokens: TokenRow;
  changes: ChangeRow;
}

export const accessTables: TableSet = {
  name: "access",
  tables: { tokens: ["name"], changes: ["at", "id"] },
  migrations: [
    ({ integer, text }) => [
      `create table tokens (
        name ${text} primary key, id ${text} not null unique, digest ${text} not null unique,
        scope ${text} not null, created_at ${integer} not null, created_by ${text} not null
      )`,
      `create table changes (
        "at" ${integer} not null, id ${text} not null, actor ${text} not null,
        operation ${text} not null, kind ${text} not null, subject ${text} not null,
        "before" ${text}, "after" ${text},
        primary key ("at", id)
      )`,
      `create index changes_of_subject on changes (subject, "at", id)`,
    ],
  ],
};
