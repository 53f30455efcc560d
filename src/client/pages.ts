import { ClientError } from "./error.js";
import * as documents from "./generated/graphql.js";
import type { CallArguments, Operation, Requester, RequestOptions } from "./transport.js";

const DEFAULT_PAGE = 100;
/** The codes of errors that a smaller page avoids. */
const TOO_LARGE = ["TOO_MANY_ROWS", "BUSY"];

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** Every node of a connection. A page is fetched only when the one before it is used up. */
export async function* paginate<Node>(
  fetchPage: (after: string | undefined) => Promise<Page<Node>>,
): AsyncIterableIterator<Node> {
  let after: string | undefined;
  do {
    const { nodes, pageInfo } = await fetchPage(after);
    yield* nodes;
    after = pageInfo.hasNextPage ? (pageInfo.endCursor ?? undefined) : undefined;
  } while (after !== undefined);
}

type Iterate<Variables, Node> = (
  ...call: CallArguments<Omit<Variables, "last" | "before">, RequestOptions>
) => AsyncIterableIterator<Node>;

/** Each takes its field's arguments; `first` is the size of a page, until the server finds a page too large. */
export interface Iterators {
  schedules: Iterate<documents.SchedulesQueryVariables, documents.ScheduleFragment>;
  problems: Iterate<documents.ProblemsQueryVariables, documents.ProblemFragment>;
  triggers: Iterate<documents.TriggersQueryVariables, documents.TriggerFragment>;
  events: Iterate<documents.EventsQueryVariables, documents.EventFragment>;
  collections: Iterate<documents.CollectionsQueryVariables, documents.CollectionFragment>;
  filters: Iterate<documents.FiltersQueryVariables, documents.FilterFragment>;
  tokens: Iterate<documents.TokensQueryVariables, documents.TokenFragment>;
  changes: Iterate<documents.ChangesQueryVariables, documents.ChangeFragment>;
  retentionReports: Iterate<
    documents.RetentionReportsQueryVariables,
    documents.RetentionReportFragment
  >;
  scheduleTriggers: Iterate<documents.ScheduleTriggersQueryVariables, documents.TriggerFragment>;
  filterSnapshots: Iterate<documents.FilterSnapshotsQueryVariables, documents.SnapshotFragment>;
  collectionRecords: Iterate<
    documents.CollectionRecordsQueryVariables,
    documents.DataRecordFragment
  >;
  snapshotRecords: Iterate<documents.SnapshotRecordsQueryVariables, documents.DataRecordFragment>;
  liveRecords: Iterate<documents.LiveRecordsQueryVariables, documents.DataRecordFragment>;
}

export function createIterators(request: Requester): Iterators {
  function over<Result, Variables, Node>(
    document: Operation<Result, Variables>,
    pageOf: (result: Result) => Page<Node>,
  ): Iterate<Variables, Node> {
    const untyped = document as Operation<Result, Record<string, unknown>>;
    return (...[variables, options]) => {
      const given: Record<string, unknown> = { ...variables };
      let first = given.first as number | null | undefined;
      return paginate(async (after) => {
        // One page from the end would pass for the whole list.
        if (given.last != null || given.before != null) {
          throw new ClientError(
            "BAD_PAGING",
            "An iterator reads forwards. Leave out `last` and `before`.",
          );
        }
        for (;;) {
          try {
            return pageOf(
              await request(untyped, { ...given, first, ...(after && { after }) }, options),
            );
          } catch (error) {
            const isTooLarge = error instanceof ClientError && TOO_LARGE.includes(error.code);
            if (!isTooLarge || first === 1) throw error;
            first = Math.ceil((first ?? DEFAULT_PAGE) / 4);
          }
        }
      });
    };
  }
  return {
    schedules: over(documents.SchedulesDocument, (data) => data.schedules),
    problems: over(documents.ProblemsDocument, (data) => data.problems),
    triggers: over(documents.TriggersDocument, (data) => data.triggers),
    events: over(documents.EventsDocument, (data) => data.events),
    collections: over(documents.CollectionsDocument, (data) => data.collections),
    filters: over(documents.FiltersDocument, (data) => data.filters),
    tokens: over(documents.TokensDocument, (data) => data.tokens),
    changes: over(documents.ChangesDocument, (data) => data.changes),
    retentionReports: over(documents.RetentionReportsDocument, (data) => data.retentionReports),
    scheduleTriggers: over(
      documents.ScheduleTriggersDocument,
      (data) => found("schedule", data.schedule).triggers,
    ),
    filterSnapshots: over(
      documents.FilterSnapshotsDocument,
      (data) => found("filter", data.filter).snapshots,
    ),
    collectionRecords: over(
      documents.CollectionRecordsDocument,
      (data) => found("collection", data.collection).records,
    ),
    snapshotRecords: over(
      documents.SnapshotRecordsDocument,
      (data) => found("snapshot", data.snapshot).records,
    ),
    liveRecords: over(documents.LiveRecordsDocument, ({ runFilter: run }) => {
      if (run.__typename === "Held") throw new ClientError("HELD", run.message, { held: run });
      return run.records;
    }),
  };
}

// An empty iteration would pass a mistyped name off as "no rows".
function found<Value>(noun: string, value: Value | null): Value {
  if (value === null) throw new ClientError("NOT_FOUND", `That ${noun} does not exist.`);
  return value;
}
