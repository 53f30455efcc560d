/** Asks for the items that follow the one with the key `after`. */
export interface PageRequest<Key> {
  limit: number;
  after: Key | null;
}

export type Order = "OLDEST_FIRST" | "NEWEST_FIRST";
