import { type DocumentNode, GraphQLError, parse } from "graphql";
import { LRUCache } from "lru-cache";
import { grouped } from "../base/limits.js";
import { overLimit } from "./errors.js";
import { checkQueryShape, tooDeep } from "./query-shape.js";

const MAX_TOKENS = 250_000;
/** The parser keeps every comment, and does not count one as a token. */
const MAX_LINES = 250_000;
/** Finding an error's line reads the text from its start, so a longer query's errors have none. */
const MAX_LOCATED_LINES = 1000;
const MAX_LOCATED_CHARACTERS = 64 * 1024;

/** Parses a query within every limit on its text and shape. */
export function parseQuery(text: string): DocumentNode {
  const lines = countLines(text);
  if (lines > MAX_LINES) throw tooLong(`${grouped(MAX_LINES)} lines`);
  const noLocation = lines > MAX_LOCATED_LINES || text.length > MAX_LOCATED_CHARACTERS;
  try {
    const document = parse(text, { maxTokens: MAX_TOKENS, noLocation });
    checkQueryShape(document);
    return document;
  } catch (error) {
    // The parser calls itself for each level, until the stack runs out.
    if (error instanceof RangeError) throw tooDeep();
    if (error instanceof GraphQLError && error.message.includes(`${MAX_TOKENS} tokens`)) {
      throw tooLong(`${grouped(MAX_TOKENS)} tokens`);
    }
    throw error;
  }
}

/** Bounded by the length of the queries: a parsed one takes about a hundred times its text. */
export function createDocumentCache(): LRUCache<string, DocumentNode> {
  return new LRUCache({
    maxSize: 256 * 1024,
    maxEntrySize: 32 * 1024,
    sizeCalculation: (_document, text) => text.length + 64,
  });
}

function countLines(text: string): number {
  const lineBreak = /\r\n?|\n/g;
  let lines = 1;
  while (lines <= MAX_LINES && lineBreak.test(text)) lines++;
  return lines;
}

function tooLong(amount: string): Error {
  return overLimit(
    "QUERY_TOO_LARGE",
    `The query is over the limit of ${amount}. Send the data as variables.`,
  );
}
