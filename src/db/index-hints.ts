// Ways to steer both query planners to an index. Neither has a hint syntax that the other accepts,
// so each of these is an expression that means the same as the plain one, but matches other indexes.
import { type RawBuilder, sql } from "kysely";

/**
 * An integer column for `order by`, in a form that only an index on `(column + 0)` can supply.
 * A planner would otherwise walk a table in key order, through all of its history, to save
 * sorting the few rows that a partial index finds at once.
 */
export function avoidKeyOrder(column: string): RawBuilder<number> {
  return sql`${sql.ref(column)} + 0`;
}

/**
 * `column = value` for a text column, in a form that no index matches. Use it where the test only
 * filters rows that a better index finds, and a partial index on that value would tempt the planner.
 */
export function equalsWithoutIndex(column: string, value: string): RawBuilder<boolean> {
  return sql`${sql.ref(column)} || '' = ${sql.lit(value)}`;
}
