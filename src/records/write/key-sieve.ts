// Spares a first import the look-up of each key. Without it, one into SQLite takes over a quarter
// more CPU time.

const HASH_BITS = 25;

/** Tells keys that are certainly new from those that may have been seen, in a fixed 4 MiB. */
export class KeySieve {
  private readonly bits = new Uint8Array(2 ** HASH_BITS / 8);

  /** True if the key is certainly new. */
  add(key: string): boolean {
    // FNV-1a
    let hash = 0x811c9dc5;
    for (let index = 0; index < key.length; index++)
      hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
    const place = (hash ^ (hash >>> HASH_BITS)) & (2 ** HASH_BITS - 1);
    const [byte, bit] = [this.bits[place >> 3] ?? 0, 1 << (place & 7)];
    this.bits[place >> 3] = byte | bit;
    return (byte & bit) === 0;
  }
}
