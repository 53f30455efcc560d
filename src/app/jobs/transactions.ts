// Adapters that let the transactions of other libraries stand in for a client of `pg`.
import { CompiledQuery } from "kysely";
import type { Transaction } from "../../base/transaction.js";

interface KyselyTransaction {
  withoutPlugins(): { executeQuery(query: never): Promise<{ rows: unknown[] }> };
}

/** Takes the argument of `db.transaction().execute(…)`. */
export function fromKysely(trx: KyselyTransaction): Transaction {
  // A plugin may rename columns, or parse their text.
  const plain = trx.withoutPlugins();
  return { query: (text, values) => plain.executeQuery(CompiledQuery.raw(text, values) as never) };
}

/** Takes the argument of `db.transaction(…)`, and the `sql` tag from drizzle-orm. */
export function fromDrizzle<Query>(
  tx: { execute(query: NoInfer<Query>): PromiseLike<unknown> },
  sql: (strings: TemplateStringsArray, ...values: string[]) => Query,
): Transaction {
  return {
    async query(text, values) {
      // Duly's statements use each of their values once, in order.
      const strings = text.split(/\$\d+/);
      const result = await tx.execute(sql(Object.assign(strings, { raw: strings }), ...values));
      // Its postgres.js driver returns the rows themselves.
      return Array.isArray(result) ? { rows: result } : (result as { rows: unknown[] });
    },
  };
}

/** Takes the argument of `prisma.$transaction(…)`. */
export function fromPrisma(tx: {
  $queryRawUnsafe(text: string, ...values: string[]): PromiseLike<unknown>;
}): Transaction {
  return {
    query: async (text, values) => ({
      rows: (await tx.$queryRawUnsafe(text, ...values)) as unknown[],
    }),
  };
}
