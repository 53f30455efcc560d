import { cacheExchange, Client, fetchExchange, Provider, useQuery } from "@urql/preact";
import { render } from "preact";
import { useState } from "preact/hooks";
import { Form } from "./form";
import { graphql } from "./gql";
import { NewSchedule } from "./new-schedule";
import { Failure } from "./notices";
import { Schedules } from "./schedules";

const GRANT = graphql(`
  query Grant {
    grant {
      actor
      prefix
    }
    tasks
  }
`);

/** The server keeps a token to its prefix, so nothing here filters by tenant. */
function Account() {
  const [{ data, error }] = useQuery({ query: GRANT });
  if (error) return <Failure error={error} />;
  if (!data) return <p>Loading…</p>;
  return (
    <>
      <h1>Schedules of {data.grant.actor}</h1>
      <Schedules />
      <NewSchedule prefix={data.grant.prefix ?? ""} tasks={data.tasks} />
    </>
  );
}

function App() {
  const [client, setClient] = useState<Client>();
  const signIn = (field: (name: string) => string) =>
    setClient(
      new Client({
        url: field("url"),
        fetchOptions: { headers: { authorization: `Bearer ${field("token")}` } },
        exchanges: [cacheExchange, fetchExchange],
      }),
    );
  return client ? (
    <Provider value={client}>
      <button onClick={() => setClient(undefined)}>Sign out</button>
      <Account />
    </Provider>
  ) : (
    <Form button="Sign in" onSubmit={signIn}>
      <h1>Your schedules</h1>
      <label>
        Server <input name="url" type="url" defaultValue="http://127.0.0.1:4000/graphql" required />
      </label>
      <label>
        Token <input name="token" type="password" required />
      </label>
    </Form>
  );
}

render(<App />, document.querySelector("main")!);
