/**
 * An application's own PostgreSQL transaction, between `begin` and `commit`. A client of `pg` is one
 * as it is. Duly sends only text as values, and reads only text back.
 */
export interface Transaction {
  query(text: string, values: string[]): PromiseLike<{ rows: unknown[] }>;
}
