// Compiled by types.test.ts, never run.
import type { TypedDocumentNode } from "@graphql-typed-document-node/core";
import type { Client, EventStatus } from "../../src/client/index.js";

declare const document: TypedDocumentNode<{ total: number }, { name: string }>;

export async function use(client: Client) {
  const saved = await client.saveSchedule({ input: { name: "a", cadence: { every: "1m" } } });
  // @ts-expect-error It may be a Held.
  console.log(saved.name);
  if (saved.__typename === "Held") return saved.choices satisfies string[];
  await client.saveSchedule({ input: saved.definition });

  await client.clock();
  await client.events();
  // @ts-expect-error The name is required.
  await client.schedule();
  // @ts-expect-error There is no such mode.
  await client.resumeSchedule({ name: "a", mode: "ALL" });

  for await (const event of client.iterate.events())
    console.log(event.status satisfies EventStatus);
  for await (const event of client.eventChanged()) console.log(event.attempts[0]?.number);

  // @ts-expect-error The document needs its variables.
  await client.request(document);
  // @ts-expect-error The name is text.
  await client.request(document, { name: 1 });
  return (await client.request(document, { name: "a" })).total satisfies number;
}
