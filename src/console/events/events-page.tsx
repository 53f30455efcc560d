import type { VNode } from "preact";
import type { EventWhere } from "../../client/index.js";
import { oneOf, setParams } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { flag } from "../lib/values.js";
import { ORIGINS, STATUSES } from "../lib/words.js";
import { Picker, Search } from "../ui/controls.js";

import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, useCursor } from "../ui/table.js";
import { BulkAction } from "./event-actions.js";
import { EventTable } from "./event-table.js";

export function EventsPage({ params }: { params: URLSearchParams }): VNode {
  return (
    <Page title="Events" lead="Every execution, newest first.">
      <EventList params={params} />
    </Page>
  );
}

/** Events, newest first, narrowed by the address: one schedule's, or everyone's. */
export function EventList({
  schedule,
  params,
}: {
  schedule?: string;
  params: URLSearchParams;
}): VNode {
  const status = oneOf(STATUSES, params.get("status"));
  const origin = oneOf(ORIGINS, params.get("origin"));
  const prefix = params.get("prefix")?.trim() || undefined;
  const key = params.get("key")?.trim() || undefined;
  // Jobs for later would push all that has happened off the list. A key finds its job either way.
  const upcoming = key === undefined ? params.get("upcoming") === "true" : undefined;
  const lateBy = params.get("lateBy") || undefined;
  const [dismissed, attempted] = ["dismissed", "attempted"].map((name) =>
    flag(Object.fromEntries(params), name),
  );
  const conditions = {
    lateBy: lateBy && `Late by ${lateBy}`,
    dismissed: dismissed !== undefined && (dismissed ? "Dismissed" : "Not dismissed"),
    attempted: attempted !== undefined && (attempted ? "Attempted" : "Not attempted"),
  };
  const where: EventWhere = {
    schedule,
    dismissed,
    attempted,
    prefix,
    key,
    upcoming,
    lateBy,
    status: status && [status],
    origin: origin && [origin],
  };
  const cursor = useCursor("events", where);
  const variables = {
    where,
    order: upcoming ? "OLDEST_FIRST" : "NEWEST_FIRST",
    first: schedule ? 15 : 30,
    after: cursor.after,
  } as const;
  const query = useQuery((client) => client.events(variables), variables);
  const total = query.stale ? 0 : (query.data?.totalCount ?? 0);

  const controls = (
    <>
      {!schedule && <Search by="prefix" params={params} />}
      <Search by="key" params={params} />
      {key === undefined && (
        <Picker
          label="When"
          value={upcoming ? "true" : undefined}
          options={{ "": "Due so far", true: "Upcoming" }}
          onPick={(value) => setParams({ upcoming: value })}
        />
      )}
      <Picker
        label="Status"
        value={status}
        options={{ "": "Any status", ...STATUSES }}
        onPick={(value) => setParams({ status: value })}
      />
      <Picker
        label="Origin"
        value={origin}
        options={{ "": "Any origin", ...ORIGINS }}
        onPick={(value) => setParams({ origin: value })}
      />
      {Object.entries(conditions).map(
        ([param, label]) =>
          label && (
            <button
              key={param}
              type="button"
              title="Remove this condition"
              onClick={() => setParams({ [param]: null })}
            >
              {label} ×
            </button>
          ),
      )}
      {total > 0 && (status === "FAILED" || status === "CANCELLED") && (
        <BulkAction verb="Retry" where={where} />
      )}
      {total > 0 && status === "FAILED" && !dismissed && (
        <BulkAction verb="Dismiss" where={{ ...where, dismissed: false }} />
      )}
      {total > 0 && status === "PENDING" && <BulkAction verb="Cancel" where={where} />}
    </>
  );
  return (
    <Card title={schedule && "Events"} actions={controls}>
      <Await query={query}>
        {(page) => (
          <>
            {page.nodes.length > 0 ? (
              <EventTable label="Events" events={page.nodes} oneSchedule={schedule !== undefined} />
            ) : [status, origin, prefix, key, upcoming, ...Object.values(conditions)].some(
                Boolean,
              ) ? (
              <Empty title="No event matches" />
            ) : (
              <Empty title="Nothing has run yet">
                <p>
                  An event is one execution. Each trigger that fires makes one, and so do a job and
                  “Run now” on a schedule.
                </p>
              </Empty>
            )}
            <Pager cursor={cursor} of={page} />
          </>
        )}
      </Await>
    </Card>
  );
}
