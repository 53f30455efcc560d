// Only compiled. Duly's types name no graphql package, and must still read another's document.
import type { TypedDocumentNode } from "@apollo/client";
import { createClient } from "duly/client";

declare const document: TypedDocumentNode<{ schedule: { name: string } }, { name: string }>;
const client = createClient({ url: "/graphql" });

const { schedule } = await client.request(document, { name: "a" });
schedule.name satisfies string;
// @ts-expect-error The result is not `any`.
schedule.name satisfies number;
// @ts-expect-error A required variable is missing.
await client.request(document, {});
