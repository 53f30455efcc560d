import { useClient } from "@urql/preact";
import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { graphql } from "./gql";
import type { CatchUpMode, ScheduleFragment } from "./gql/graphql";
import { Failure, Held } from "./notices";

/** urql refetches by the types in a result, and an empty list or a Deletion has no Schedule. */
export const SCHEDULES_CHANGE = { additionalTypenames: ["Schedule"] };

graphql(`
  fragment Schedule on Schedule {
    id
    name
    state
    inWords
    next
  }
`);

const PAUSE = graphql(`
  mutation Pause($name: String!) {
    pauseSchedule(name: $name) {
      __typename
      ...Held
    }
  }
`);

const RESUME = graphql(`
  mutation Resume($name: String!, $mode: CatchUpMode) {
    resumeSchedule(name: $name, mode: $mode) {
      ...Held
      ... on Resumption {
        __typename
        replayed
        skipped
      }
    }
  }
`);

const DELETE = graphql(`
  mutation Delete($name: String!) {
    deleteSchedule(name: $name, withHistory: true) {
      __typename
      ...Held
    }
  }
`);

export function Schedule({ schedule }: { schedule: ScheduleFragment }) {
  const { name, state, inWords, next } = schedule;
  const client = useClient();
  const [notice, setNotice] = useState<ComponentChild>(null);

  async function pause() {
    const { data, error } = await client.mutation(PAUSE, { name }, SCHEDULES_CHANGE);
    if (!data) return setNotice(error && <Failure error={error} />);
    setNotice(data.pauseSchedule.__typename === "Held" && <Held held={data.pauseSchedule} />);
  }

  /** Under "Ask me", a resume with no mode is held, and its choices are the modes. */
  async function resume(mode?: string) {
    const variables = { name, mode: mode as CatchUpMode };
    const { data, error } = await client.mutation(RESUME, variables, SCHEDULES_CHANGE);
    if (!data) return setNotice(error && <Failure error={error} />);
    const result = data.resumeSchedule;
    if (result.__typename === "Held") return setNotice(<Held held={result} onChoice={resume} />);
    setNotice(
      <p role="status">
        Replayed {result.replayed}, skipped {result.skipped}.
      </p>,
    );
  }

  async function remove() {
    if (!confirm(`Delete ${name} and its history?`)) return;
    const { data, error } = await client.mutation(DELETE, { name }, SCHEDULES_CHANGE);
    if (!data) return setNotice(error && <Failure error={error} />);
    setNotice(data.deleteSchedule.__typename === "Held" && <Held held={data.deleteSchedule} />);
  }

  return (
    <article>
      <h2>{name}</h2>
      <p>{inWords}</p>
      <p>{state === "ACTIVE" && next ? `Next: ${new Date(next).toLocaleString()}` : state}</p>
      {state === "ACTIVE" && <button onClick={pause}>Pause</button>}
      {(state === "PAUSED" || state === "HELD") && <button onClick={() => resume()}>Resume</button>}
      <button onClick={remove}>Delete</button>
      {notice}
    </article>
  );
}
