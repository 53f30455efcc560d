// Runs the recipes for other GraphQL clients in docs/client.md, against a server on a socket.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";
import { expect, onTestFinished, test, vi } from "vitest";
import { openApp } from "../../src/app/app.js";
import { packageFile } from "../../src/base/package-files.js";
import { createClient, toInput } from "../../src/client/index.js";
import { takePort } from "../../src/server/listen.js";
import { bearer, listen, SAVE, schedule } from "../server/support.js";
import { newDatabase, scratchFolder, START } from "../support/harness.js";
import { blockWith } from "../support/manual.js";

const CHANGES = "subscription { scheduleChanged { name } }";
const READ = `{ schedule(name: "a") { id definition { name catchUp grace payload cadence { every } } } }`;
const headers = bearer("secret");
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

const RECIPES = {
  "graphql-sse": blockWith("docs/client.md", "retryAttempts"),
  "Apollo Client": blockWith("docs/client.md", "new ApolloClient"),
  urql: blockWith("docs/client.md", "subscriptionExchange"),
  "Read, change, save": blockWith("docs/client.md", "toInput"),
  Relay: blockWith("docs/client.md", "customScalarTypes"),
};

/** A folder in which `duly` and the clients are installed. */
function project() {
  const folder = scratchFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageFile(""), join(folder, "node_modules/duly"));
  for (const name of ["@apollo", "@urql", "graphql", "graphql-sse"]) {
    symlinkSync(packageFile(`node_modules/${name}`), join(folder, "node_modules", name));
  }
  return folder;
}

/** What the recipe under `heading` calls `result`, given the names that it uses. */
async function fromRecipe(heading: string, result: string, given: object) {
  const file = join(project(), "recipe.mjs");
  const [, imports, body] = /^(.*?)\n\n(.*)$/s.exec(RECIPES[heading])!;
  writeFileSync(
    file,
    `${imports}\nexport default ({ ${Object.keys(given).join()} }) => { ${body}; return ${result}; }`,
  );
  return (await import(file)).default(given);
}

async function connect(heading: string, result: string) {
  const server = await listen({ token: "secret" });
  const save = (name: string, changes = {}) => server.post(SAVE, schedule(name, changes), headers);
  const given = { url: `${server.url}/graphql`, headers, reload: vi.fn() };
  const sse = await fromRecipe("graphql-sse", "sse", given);
  onTestFinished(() => sse.dispose());
  return {
    ...server,
    save,
    connected: given.reload,
    client: await fromRecipe(heading, result, { ...given, sse }),
  };
}

const CLIENTS = {
  "Apollo Client": {
    result: "apollo",
    query: (apollo, text) => apollo.query({ query: gql(text), fetchPolicy: "network-only" }),
    mutate: (apollo, text, variables) => apollo.mutate({ mutation: gql(text), variables }),
    subscribe: (apollo, text) => apollo.subscribe({ query: gql(text) }),
  },
  urql: {
    result: "urql",
    query: (urql, text) => urql.query(text, {}, { requestPolicy: "network-only" }),
    mutate: (urql, text, variables) => urql.mutation(text, variables),
    subscribe: (urql, text) => urql.subscription(text, {}),
  },
};

test.each(Object.keys(CLIENTS))(
  "%s reads, changes and saves a schedule, and hears of it",
  async (name) => {
    const { result, query, mutate, subscribe } = CLIENTS[name];
    const { client, save, connected } = await connect(name, result);
    const payload = { __typename: "Mine", inner: [{ __typename: "MineToo" }] };
    await save("a", { payload });
    const heard = [];
    const subscription = subscribe(client, CHANGES).subscribe(({ data }) =>
      heard.push(data.scheduleChanged.name),
    );
    onTestFinished(() => subscription.unsubscribe());
    await eventually(() => expect(connected).toHaveBeenCalled());

    const { definition } = (await query(client, READ)).data.schedule;
    expect(definition.cadence.__typename).toBeDefined();
    const input = await fromRecipe("Read, change, save", "input", { schedule: { definition } });
    const saved = await mutate(client, SAVE, { input });
    expect(saved.data.saveSchedule.__typename).toBe("Schedule");
    expect(toInput((await query(client, READ)).data.schedule.definition)).toEqual({
      ...toInput(definition),
      grace: "5m",
      payload,
    });
    await eventually(() => expect(heard).toEqual(["a"]));
  },
);

test.each([
  ["first", "after", "endCursor", "abcd"],
  ["last", "before", "startCursor", "bcde"],
])(
  "Apollo joins pages by %s, and keeps them when other views load",
  async (size, from, cursor, names) => {
    const { client, save } = await connect("Apollo Client", "apollo");
    for (const name of "abcde")
      await save(name, { cadence: { cron: "0 9 31 * *", timeZone: "UTC" } });
    const query = gql(`query ($cursor: String) { schedules(${size}: 2, ${from}: $cursor) {
    nodes { id name tally { onTime } definition { cadence { cron } } warnings { code } }
    pageInfo { ${cursor} }
  } }`);
    const list = client.watchQuery({ query });
    const subscription = list.subscribe(() => {});
    onTestFinished(() => subscription.unsubscribe());
    const { data } = await client.query({ query });
    for (const _ of ["once", "again"])
      await list.fetchMore({ variables: { cursor: data.schedules.pageInfo[cursor] } });

    await client.query({
      query: gql`
        {
          schedule(name: "b") {
            id
            tally {
              skipped
            }
            definition {
              cadence {
                timeZone
              }
            }
            warnings {
              message
            }
          }
          schedules(first: 1) {
            totalCount
            nodes {
              id
            }
          }
        }
      `,
    });
    const { nodes } = client.readQuery({ query }).schedules;
    expect(nodes.map(({ name }) => name).join("")).toBe(names);
    expect(nodes[0].warnings).not.toEqual([]);
  },
);

test("Apollo falls back from a persisted query", async () => {
  const { url } = await listen();
  const persisted = new PersistedQueryLink({
    sha256: (text) => createHash("sha256").update(text).digest("hex"),
  });
  const link = persisted.concat(new HttpLink({ uri: `${url}/graphql` }));
  const { data } = await new ApolloClient({ link, cache: new InMemoryCache() }).query({
    query: gql`
      {
        tasks
      }
    `,
  });
  expect(data).toEqual({ tasks: [] });
});

test("graphql-sse goes on with the next server when one stops", async () => {
  const db = newDatabase();
  let app = await openApp({ db, clock: START });
  const port = await takePort("127.0.0.1", 0);
  port.serve((request, response) => app.handler.listener(request, response));
  onTestFinished(() => app.close({ timeoutMs: 0 }).then(() => port.close(0)));
  const url = `${port.url}/graphql`;
  const reload = vi.fn();
  const sse = await fromRecipe("graphql-sse", "sse", { url, headers: {}, reload });
  onTestFinished(() => sse.dispose());
  const next = sse.iterate({ query: CHANGES }).next();
  await eventually(() => expect(reload).toHaveBeenCalled());

  await app.close({ timeoutMs: 0 });
  app = await openApp({ db, clock: START });
  const connections = reload.mock.calls.length;
  await eventually(() => expect(reload.mock.calls.length).toBeGreaterThan(connections));
  await createClient({ url }).request(SAVE, schedule("later"));
  expect((await next).value.data).toEqual({ scheduleChanged: { name: "later" } });
});

test("Relay compiles refetchable connections, and the server answers its queries", async () => {
  const cwd = project();
  mkdirSync(join(cwd, "src"));
  writeFileSync(
    join(cwd, "relay.config.json"),
    JSON.stringify({ ...JSON.parse(RECIPES.Relay), eagerEsModules: true }),
  );
  const documents = [
    `fragment List_query on Query @refetchable(queryName: "ListQuery")
      @argumentDefinitions(first: { type: "Int" }, after: { type: "String" }) {
      schedules(first: $first, after: $after) @connection(key: "List_schedules") { edges { node { name } } }
    }`,
    `fragment List_schedule on Schedule @refetchable(queryName: "ListEventsQuery")
      @argumentDefinitions(last: { type: "Int" }, before: { type: "String" }) {
      events(last: $last, before: $before) @connection(key: "List_events") { edges { node { origin } } }
    }`,
    `fragment List_timeline on Schedule @refetchable(queryName: "ListTriggersQuery")
      @argumentDefinitions(last: { type: "Int" }, before: { type: "String" }) {
      triggers(last: $last, before: $before) @connection(key: "List_triggers") { edges { node { scheduled } } }
    }`,
  ];
  writeFileSync(
    join(cwd, "src/List.ts"),
    documents.map((text) => `graphql\`${text}\`;`).join("\n"),
  );
  await promisify(execFile)(createRequire(import.meta.url)("relay-compiler"), [], { cwd });
  const textOf = (name: string) =>
    JSON.parse(
      /"text": (".*")/.exec(
        readFileSync(join(cwd, `src/__generated__/${name}.graphql.ts`), "utf8"),
      )![1],
    );

  const { post } = await listen();
  await post(SAVE, schedule("a"));
  await post('mutation { runSchedule(name: "a") { __typename } }');
  const [{ node }] = (await post(textOf("ListQuery"), { first: 1 })).data.schedules.edges;
  expect((await post(textOf("ListEventsQuery"), { id: node.id, last: 1 })).data.node).toMatchObject(
    {
      id: node.id,
      events: { edges: [{ node: { origin: "MANUAL" } }], pageInfo: { hasPreviousPage: false } },
    },
  );
});
