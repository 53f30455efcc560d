/** Merges two sorted streams of slices into one, and reads no further ahead than it must. */
export async function* mergeSlices<Item>(
  streams: [AsyncIterator<Item[]>, AsyncIterator<Item[]>],
  compare: (a: Item, b: Item) => number,
): AsyncGenerator<Item[]> {
  const refill = async (items: Item[], stream: AsyncIterator<Item[]>): Promise<Item[]> => {
    while (items.length === 0) {
      const next = await stream.next();
      if (next.done) break;
      items = next.value;
    }
    return items;
  };
  let left: Item[] = [];
  let right: Item[] = [];
  for (;;) {
    [left, right] = await Promise.all([refill(left, streams[0]), refill(right, streams[1])]);
    if (left.length + right.length === 0) return;
    // Beyond the earlier of the two ends, something unread may still come in between.
    const [bound] = [...left.slice(-1), ...right.slice(-1)].sort(compare);
    const takeReady = (items: Item[]): Item[] =>
      items.splice(0, items.findLastIndex((item) => compare(item, bound as Item) <= 0) + 1);
    const [first, second] = [takeReady(left), takeReady(right)];
    yield second.length === 0 ? first : first.concat(second).sort(compare);
  }
}
