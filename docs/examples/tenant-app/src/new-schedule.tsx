import { useMutation } from "@urql/preact";
import { Form } from "./form";
import { graphql } from "./gql";
import type { CatchUpMode, CreateMutation } from "./gql/graphql";
import { Failure, Held } from "./notices";

// With `ifRevision: 0`, a name that is taken is held. Without it, that schedule would be replaced.
const CREATE = graphql(`
  mutation Create($input: ScheduleInput!) {
    saveSchedule(input: $input, ifRevision: 0) {
      ...Held
      ... on Schedule {
        __typename
        name
        warnings {
          message
        }
      }
    }
  }
`);

const AFTER_A_GAP: Record<CatchUpMode, string> = {
  ASK: "Ask me",
  REPLAY: "Run them all",
  LATEST: "Run the latest",
  FUTURE_ONLY: "Skip them",
};

export function NewSchedule({ prefix, tasks }: { prefix: string; tasks: string[] }) {
  const [{ data, error }, create] = useMutation(CREATE);
  const submit = (field: (name: string) => string) =>
    create({
      input: {
        name: prefix + field("name"),
        cadence: { every: field("every") },
        catchUp: field("catchUp") as CatchUpMode,
        action: { task: field("task") },
      },
    });
  return (
    <Form button="Add" onSubmit={submit}>
      <h2>New schedule</h2>
      <label>
        Name <input name="name" required />
      </label>
      <label>
        Every <input name="every" placeholder="1d" required />
      </label>
      <label>
        Task
        <select name="task" required>
          {tasks.map((task) => (
            <option key={task}>{task}</option>
          ))}
        </select>
      </label>
      <label>
        Missed runs
        <select name="catchUp">
          {Object.entries(AFTER_A_GAP).map(([mode, words]) => (
            <option key={mode} value={mode}>
              {words}
            </option>
          ))}
        </select>
      </label>
      {error && <Failure error={error} />}
      {data && <Created result={data.saveSchedule} />}
    </Form>
  );
}

function Created({ result }: { result: CreateMutation["saveSchedule"] }) {
  // Without the next line, `result.name` does not compile.
  if (result.__typename === "Held") return <Held held={result} />;
  return (
    <p role="status">
      Added {result.name}. {result.warnings.map(({ message }) => message).join(" ")}
    </p>
  );
}
