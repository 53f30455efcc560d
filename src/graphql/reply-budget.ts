// Bounds the memory of replies: each one's, and that of all of a server's together. A reply is
// counted as its parts are read, and keeps its share until it has been sent.
import { GraphQLError } from "graphql";
import { grouped, LIMITS } from "../base/limits.js";

/** Roughly what one field of a row takes while its reply is in memory. */
const BYTES_PER_FIELD = 100;
/** Up to this size a reply is never refused or slowed for the sake of others. */
const SMALL_REPLY_BYTES = 512 * 1024;

/** What the replies of one server hold, beyond their small parts. */
export interface ReplyMemory {
  bytes: number;
}

export class ReplyBudget {
  private rows = 0;
  private bytes = 0;
  private sharedBytes = 0;
  /** Once it is set, every further count throws it, so that resolvers still under way stop reading. */
  private refusal: GraphQLError | null = null;

  constructor(private readonly shared: ReplyMemory) {}

  get isSmall(): boolean {
    return this.bytes <= SMALL_REPLY_BYTES;
  }

  countRows(rows: number, fieldsOfEach: number): void {
    this.rows += rows;
    if (this.rows > LIMITS.replyRows) {
      const limit = `${grouped(LIMITS.replyRows)} rows`;
      this.refuse(
        "TOO_MANY_ROWS",
        `The reply is over the limit of ${limit}. Ask for smaller pages.`,
      );
    }
    this.countBytes(rows * fieldsOfEach * BYTES_PER_FIELD);
  }

  countBytes(bytes: number): void {
    if (this.refusal) throw this.refusal;
    this.bytes += bytes;
    if (this.bytes > LIMITS.replyBytes) {
      const limit = `${LIMITS.replyBytes / 2 ** 20} MiB`;
      this.refuse(
        "TOO_MANY_ROWS",
        `The reply is over the limit of ${limit}. Ask for smaller pages.`,
      );
    }
    const more = Math.max(0, this.bytes - SMALL_REPLY_BYTES) - this.sharedBytes;
    if (this.shared.bytes + more > LIMITS.allRepliesBytes) {
      const message =
        "The server is busy with other large replies. Ask for smaller pages, or try again in a moment.";
      this.refuse("BUSY", message);
    }
    this.shared.bytes += more;
    this.sharedBytes += more;
  }

  /** Gives the reply's share back, once it has been sent, refused or abandoned. */
  release(): void {
    this.shared.bytes -= this.sharedBytes;
    this.sharedBytes = 0;
    this.refusal ??= new GraphQLError("The reply has ended.", { extensions: { code: "BUSY" } });
  }

  /** Releases at once, or replies that are read side by side would each be refused for the others. */
  private refuse(code: string, message: string): never {
    this.refusal ??= new GraphQLError(message, { extensions: { code } });
    this.release();
    throw this.refusal;
  }
}
