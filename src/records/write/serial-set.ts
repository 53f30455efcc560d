/** As many bits as a small integer holds, so that the map stores no boxed numbers. */
const WORD_BITS = 30;

/** A set of whole numbers that takes about a byte for each, where they lie close together. */
export class SerialSet {
  private readonly words = new Map<number, number>();

  /** False if it was there already. */
  add(serial: number): boolean {
    const index = Math.floor(serial / WORD_BITS);
    const bit = 1 << (serial % WORD_BITS);
    const word = this.words.get(index) ?? 0;
    this.words.set(index, word | bit);
    return (word & bit) === 0;
  }
}
