import type { ComponentChildren, VNode } from "preact";
import { useContext } from "preact/hooks";
import { FilterMatchesDocument } from "../generated/graphql.js";
import { errorText, type Message } from "../lib/messages.js";
import { useQuery } from "../lib/use-query.js";
import { FieldError, isHeld } from "../lib/values.js";
import { FormContext, WithPreview } from "../ui/form.js";
import { Card } from "../ui/page.js";
import { HeldNotice } from "../ui/values.js";
import { filterInput } from "./filter-values.js";
import { RecordCount, RecordTable } from "./records.js";
import { Totals } from "./summary-card.js";

/** Runs the form's filter while it is typed. Its messages go to `children`, and its matches below. */
export function WithMatches({ children }: { children: ComponentChildren }): VNode {
  const { values } = useContext(FormContext);
  const { data, stale, error } = useQuery(
    async (client) => {
      const input = { ...filterInput(values), name: "preview" };
      const variables = { input, withSummary: input.summary != null };
      return (await client.request(FilterMatchesDocument, variables)).previewFilter;
    },
    { ...values, name: "" },
    "typed",
  );
  const run = data?.__typename === "FilterPreview" ? data : null;
  const summary = run?.summary?.__typename === "Summary" ? run.summary : null;
  const held = [data, run?.summary].find(isHeld);
  // A condition and a total on the same field may say the same.
  const warnings = [run, summary]
    .flatMap((each) => each?.warnings ?? [])
    .filter((one, index, all) => all.findIndex((each) => isSame(each, one)) === index);
  const problem = error instanceof FieldError ? error.asHeld() : held;
  // A field that is still empty is no mistake yet.
  const result = problem && held?.reason !== "MISSING" ? problem : { warnings };
  return (
    <>
      <WithPreview result={stale ? null : result}>{children}</WithPreview>
      <Card title="Matches now">
        <div class="form" aria-live="polite" aria-busy={stale}>
          {run ? (
            <RecordCount of={run} />
          ) : held?.reason === "NOT_FOUND" ? (
            <HeldNotice held={held} />
          ) : (
            <p class="hint">
              {error && !problem
                ? errorText(error)
                : "Once the filter is complete, the records that it matches now appear here."}
            </p>
          )}
          {summary && <Totals summary={summary} />}
        </div>
        {run && run.count > 0 && <RecordTable label="First matches" records={run.records.nodes} />}
      </Card>
    </>
  );
}

function isSame(one: Message, other: Message): boolean {
  return one.field === other.field && one.message === other.message;
}
