import type { VNode } from "preact";
import { ProblemListDocument } from "../generated/graphql.js";
import { href } from "../lib/route.js";
import { useQuery } from "../lib/use-query.js";
import { Search } from "../ui/controls.js";
import { Await, Card, Empty, Page } from "../ui/page.js";
import { Pager, useCursor } from "../ui/table.js";
import { ProblemTable } from "./problem-table.js";

export function ProblemsPage({ params }: { params: URLSearchParams }): VNode {
  const prefix = params.get("prefix")?.trim() || undefined;
  const cursor = useCursor("problems", prefix);
  const variables = { prefix, first: 30, after: cursor.after };
  const query = useQuery((client) => client.request(ProblemListDocument, variables), variables);
  return (
    <Page title="Problems" parent={{ label: "Overview", href: href([]) }} lead="Oldest first.">
      <Card actions={<Search by="prefix" params={params} />}>
        <Await query={query}>
          {({ problems: page }) => (
            <>
              {page.nodes.length > 0 ? (
                <ProblemTable rows={page.nodes} />
              ) : (
                <Empty title={prefix ? "No problem matches" : "All is well"} />
              )}
              <Pager cursor={cursor} of={page} />
            </>
          )}
        </Await>
      </Card>
    </Page>
  );
}
