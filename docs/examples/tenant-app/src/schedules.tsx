import { useQuery } from "@urql/preact";
import { useState } from "preact/hooks";
import { graphql } from "./gql";
import { Failure } from "./notices";
import { Schedule, SCHEDULES_CHANGE } from "./schedule";

const SCHEDULES = graphql(`
  query Schedules($after: String) {
    schedules(first: 20, after: $after) {
      nodes {
        ...Schedule
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

/** One page, followed by the next once it is asked for. */
export function Schedules({ after }: { after?: string | null }) {
  const [showsMore, setShowsMore] = useState(false);
  const [{ data, error }] = useQuery({
    query: SCHEDULES,
    variables: { after },
    context: SCHEDULES_CHANGE,
  });
  if (error) return <Failure error={error} />;
  if (!data) return null;
  const { nodes, pageInfo } = data.schedules;
  return (
    <>
      {nodes.length === 0 && <p>None yet.</p>}
      {nodes.map((schedule) => (
        <Schedule key={schedule.id} schedule={schedule} />
      ))}
      {pageInfo.hasNextPage &&
        (showsMore ? (
          <Schedules after={pageInfo.endCursor} />
        ) : (
          <button onClick={() => setShowsMore(true)}>More</button>
        ))}
    </>
  );
}
