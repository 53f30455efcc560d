// Limits on a query's text and shape, checked before graphql spends time on it.
import {
  type DocumentNode,
  type ExecutableDefinitionNode,
  type FieldNode,
  type FragmentDefinitionNode,
  GraphQLError,
  Kind,
  parse,
  type SelectionSetNode,
  type ValueNode,
} from "graphql";
import { LRUCache } from "lru-cache";
import { grouped, LIMITS } from "../base/limits.js";
import { overLimit } from "./errors.js";

const MAX_TOKENS = 250_000;
/** The parser keeps every comment, and does not count one as a token. */
const MAX_LINES = 250_000;
/** Finding an error's line reads the text from its start, so a longer query's errors have none. */
const MAX_LOCATED_LINES = 1000;
const MAX_LOCATED_CHARACTERS = 64 * 1024;
const MAX_SELECTIONS = 10_000;
/** Fields and fragments inside one another. */
const MAX_NESTING = 64;
/** Validation compares every pair of fields that share a key in the reply, with their arguments. */
const MAX_COMPARISONS = 50_000;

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

/** One key of the reply, and how many fields and fragments have been written for it. */
interface ReplyKey {
  depth: number;
  fields: number;
  fragments: number;
  argumentSize: number;
  children: Map<string, ReplyKey>;
}

/**
 * Checks the query as it would run, with every fragment written out. This comes before validation,
 * which takes quadratic time on repeated fields. The walk stops at the first limit passed, so
 * fragments which double at each level are never written out in full.
 */
function checkQueryShape(document: DocumentNode): void {
  const fragments = document.definitions.filter((each) => each.kind === Kind.FRAGMENT_DEFINITION);
  const walk = new ShapeWalk(new Map(fragments.map((each) => [each.name.value, each])));
  for (const definition of document.definitions) {
    if (definition.kind === Kind.OPERATION_DEFINITION) walk.start(definition);
  }
  for (const fragment of fragments) {
    if (!walk.reached.has(fragment)) walk.start(fragment);
  }
}

class ShapeWalk {
  readonly reached = new Set<FragmentDefinitionNode>();
  private readonly open = new Set<FragmentDefinitionNode>();
  private selections = 0;
  private comparisons = 0;
  private aliases = 0;

  constructor(private readonly fragments: Map<string, FragmentDefinitionNode>) {}

  start(definition: ExecutableDefinitionNode): void {
    this.aliases = 0;
    this.visit(definition.selectionSet, newReplyKey(0), 1);
  }

  private visit(set: SelectionSetNode, key: ReplyKey, nesting: number): void {
    if (nesting > MAX_NESTING) {
      throw overLimit(
        "QUERY_TOO_DEEP",
        `The query is over the limit of ${MAX_NESTING} levels of fields and fragments. Flatten it.`,
      );
    }
    for (const selection of set.selections) {
      if (++this.selections > MAX_SELECTIONS) {
        throw overLimit(
          "QUERY_TOO_LARGE",
          `With its fragments written out, the query is over the limit of ${grouped(MAX_SELECTIONS)} fields. Split it.`,
        );
      }
      if (selection.kind === Kind.FIELD) {
        this.visitField(selection, key, nesting);
        continue;
      }
      this.compare(key.fragments++);
      if (selection.kind === Kind.INLINE_FRAGMENT) {
        this.visit(selection.selectionSet, key, nesting + 1);
      } else {
        this.visitFragment(selection.name.value, key, nesting);
      }
    }
  }

  private visitField(field: FieldNode, parent: ReplyKey, nesting: number): void {
    if (field.alias && ++this.aliases > LIMITS.queryAliases) {
      throw overLimit(
        "TOO_MANY_ALIASES",
        `The query is over the limit of ${LIMITS.queryAliases} aliases. Split it.`,
      );
    }
    // Introspection unwraps a type through a long chain of `ofType`, which costs nothing.
    const depth = parent.depth + (field.name.value === "ofType" ? 0 : 1);
    if (depth > LIMITS.queryDepth) throw tooDeep();

    const name = (field.alias ?? field.name).value;
    const key = parent.children.get(name) ?? newReplyKey(depth);
    parent.children.set(name, key);
    const argumentSize = sumOfSizes(field.arguments?.map(({ value }) => value) ?? []);
    this.compare(key.fields++ * (1 + argumentSize) + key.argumentSize);
    key.argumentSize += argumentSize;
    if (field.selectionSet) this.visit(field.selectionSet, key, nesting + 1);
  }

  private visitFragment(name: string, key: ReplyKey, nesting: number): void {
    const fragment = this.fragments.get(name);
    // Validation reports an unknown fragment, and one that contains itself.
    if (!fragment || this.open.has(fragment)) return;
    this.reached.add(fragment);
    this.open.add(fragment);
    this.visit(fragment.selectionSet, key, nesting + 1);
    this.open.delete(fragment);
  }

  private compare(count: number): void {
    this.comparisons += count;
    if (this.comparisons <= MAX_COMPARISONS) return;
    throw overLimit(
      "QUERY_TOO_LARGE",
      `The query repeats fields or fragments so often that merging them is over the limit of ${grouped(MAX_COMPARISONS)} comparisons. Ask for each once.`,
    );
  }
}

function newReplyKey(depth: number): ReplyKey {
  return { depth, fields: 0, fragments: 0, argumentSize: 0, children: new Map() };
}

function sumOfSizes(values: readonly ValueNode[]): number {
  return values.reduce((sum, value) => sum + sizeOf(value), 0);
}

function sizeOf(value: ValueNode): number {
  if (value.kind === Kind.LIST) return 1 + sumOfSizes(value.values);
  if (value.kind === Kind.OBJECT) return 1 + sumOfSizes(value.fields.map((field) => field.value));
  return value.kind === Kind.STRING ? 1 + Math.floor(value.value.length / 1024) : 1;
}

function tooDeep(): Error {
  return overLimit(
    "QUERY_TOO_DEEP",
    `The query is over the depth limit of ${LIMITS.queryDepth}. Ask for less nesting.`,
  );
}
