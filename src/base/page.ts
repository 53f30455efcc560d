/** Asks for the items that follow the one with the key `after`. */
export interface PageRequest<Key> {
  limit: number;
  after: Key | null;
  /** The list is read from its end, so those that follow are the earlier ones. */
  backwards?: boolean;
}

export type Order = "OLDEST_FIRST" | "NEWEST_FIRST";

/** The order in which to read a list that is shown in `order`. */
export function readingOrder(order: Order, { backwards }: PageRequest<unknown>): Order {
  if (!backwards) return order;
  return order === "OLDEST_FIRST" ? "NEWEST_FIRST" : "OLDEST_FIRST";
}
