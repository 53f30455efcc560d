/**
 * Limits on a query as it would run, with every fragment written out. They are checked before
 * validation, which takes quadratic time on repeated fields, and the walk stops at the first one
 * passed, so that fragments which double at each level are never written out in full.
 */
import {
  type DocumentNode,
  type ExecutableDefinitionNode,
  type FieldNode,
  type FragmentDefinitionNode,
  Kind,
  type SelectionSetNode,
  type ValueNode,
} from "graphql";
import { grouped, LIMITS } from "../base/limits.js";
import { overLimit } from "./errors.js";

const MAX_SELECTIONS = 10_000;
/** Fields and fragments inside one another. */
const MAX_NESTING = 64;
/** Validation compares every pair of fields that share a place in the reply, with their arguments. */
const MAX_COMPARISONS = 50_000;

/** A place in the reply, and how many fields and fragments have been written for it. */
interface Place {
  depth: number;
  fields: number;
  fragments: number;
  argumentSize: number;
  children: Map<string, Place>;
}

export function checkQueryShape(document: DocumentNode): void {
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
    this.visit(definition.selectionSet, newPlace(0), 1);
  }

  private visit(set: SelectionSetNode, place: Place, nesting: number): void {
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
        this.visitField(selection, place, nesting);
        continue;
      }
      this.compare(place.fragments++);
      if (selection.kind === Kind.INLINE_FRAGMENT) {
        this.visit(selection.selectionSet, place, nesting + 1);
      } else {
        this.visitFragment(selection.name.value, place, nesting);
      }
    }
  }

  private visitField(field: FieldNode, parent: Place, nesting: number): void {
    if (field.alias && ++this.aliases > LIMITS.queryAliases) {
      throw overLimit(
        "TOO_MANY_ALIASES",
        `The query is over the limit of ${LIMITS.queryAliases} aliases. Split it.`,
      );
    }
    // Introspection unwraps a type through a long chain of `ofType`, which costs nothing.
    const depth = parent.depth + (field.name.value === "ofType" ? 0 : 1);
    if (depth > LIMITS.queryDepth) throw tooDeep();

    const key = (field.alias ?? field.name).value;
    const place = parent.children.get(key) ?? newPlace(depth);
    parent.children.set(key, place);
    const argumentSize = sumOfSizes(field.arguments?.map(({ value }) => value) ?? []);
    this.compare(place.fields++ * (1 + argumentSize) + place.argumentSize);
    place.argumentSize += argumentSize;
    if (field.selectionSet) this.visit(field.selectionSet, place, nesting + 1);
  }

  private visitFragment(name: string, place: Place, nesting: number): void {
    const fragment = this.fragments.get(name);
    // Validation reports an unknown fragment, and one that contains itself.
    if (!fragment || this.open.has(fragment)) return;
    this.reached.add(fragment);
    this.open.add(fragment);
    this.visit(fragment.selectionSet, place, nesting + 1);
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

function newPlace(depth: number): Place {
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

export function tooDeep(): Error {
  return overLimit(
    "QUERY_TOO_DEEP",
    `The query is over the depth limit of ${LIMITS.queryDepth}. Ask for less nesting.`,
  );
}
