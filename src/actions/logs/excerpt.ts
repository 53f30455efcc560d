// Shortens an attempt's output to what its log keeps: the first 8 KiB and the last 56 KiB.
import { hideTokens } from "../../base/attempt-token.js";
import { grouped } from "../../base/limits.js";

const HEAD_BYTES = 8 * 1024;
const TAIL_BYTES = 56 * 1024;
const NEW_LINE = 0x0a;

/** The start and the end of any amount of output, in bounded memory. */
export class Excerpt {
  private chunks: Buffer[] = [];
  private kept = 0;
  private leftOut = 0;

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.kept += chunk.length;
    if (this.kept > 4 * TAIL_BYTES || this.chunks.length > 1000) this.compact();
  }

  /** All of it, or both ends around a line that counts the rest. No character is cut in two. */
  bytes(): Buffer {
    const all = this.compact();
    if (all.length <= HEAD_BYTES + TAIL_BYTES) return all;
    let [headEnd, tailStart] = [HEAD_BYTES, all.length - TAIL_BYTES];
    while (headEnd > HEAD_BYTES - 3 && isInsideCharacter(all[headEnd])) headEnd--;
    while (tailStart < all.length - TAIL_BYTES + 3 && isInsideCharacter(all[tailStart]))
      tailStart++;
    const count = grouped(this.leftOut + tailStart - headEnd);
    const line = `${all[headEnd - 1] === NEW_LINE ? "" : "\n"}[${count} bytes left out]\n`;
    return Buffer.concat([all.subarray(0, headEnd), Buffer.from(line), all.subarray(tailStart)]);
  }

  /** As the table of logs keeps it. Latin-1 leaves every other byte as it is. */
  stored(): string {
    return Buffer.from(hideTokens(this.bytes().toString("latin1")), "latin1").toString("base64");
  }

  /** Keeps one byte more than the head, which tells whether the head ends inside a character. */
  private compact(): Buffer {
    let all = Buffer.concat(this.chunks);
    const excess = all.length - (HEAD_BYTES + 1 + TAIL_BYTES);
    if (excess > 0) {
      all = Buffer.concat([all.subarray(0, HEAD_BYTES + 1), all.subarray(-TAIL_BYTES)]);
      this.leftOut += excess;
    }
    this.chunks = [all];
    this.kept = all.length;
    return all;
  }
}

/** In UTF-8, every byte of a character but its first starts with the bits 10. */
function isInsideCharacter(byte = 0): boolean {
  return byte >> 6 === 0b10;
}
