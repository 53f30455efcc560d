// A normalising cache must not merge a snapshot's record with the live one of the same key.
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { createDuly } from "duly";

const duly = await createDuly({ db: ":memory:", clock: "2026-01-10T12:00:00Z" });
const saveTotal = (total) =>
  duly.client.saveRecords({
    collection: "orders",
    records: [{ key: "B", time: "2026-01-06", data: { total } }],
  });
await saveTotal(10);
const window = { last: 7, unit: "DAY", includeCurrent: true, timeZone: "UTC" };
await duly.client.saveFilter({ input: { name: "week", collection: "orders", window } });
const { id } = await duly.client.takeSnapshot({ filter: "week", at: "now" });
await saveTotal(99);

const link = new HttpLink({
  uri: "http://localhost/graphql",
  fetch: (url, init) => duly.fetch(new Request(url, init)),
});
const apollo = new ApolloClient({ link, cache: new InMemoryCache() });
const request = {
  variables: { id },
  query: gql`
    query ($id: ID!) {
      frozen: snapshot(id: $id) {
        id
        records {
          nodes {
            key
            data
          }
        }
      }
      live: runFilter(name: "week", at: "now") {
        ... on LiveRun {
          records {
            nodes {
              key
              data
            }
          }
        }
      }
    }
  `,
};
await apollo.query(request);
const { frozen, live } = apollo.readQuery(request);
console.log(
  JSON.stringify({ frozen: frozen.records.nodes[0].data, live: live.records.nodes[0].data }),
);
await duly.close();
