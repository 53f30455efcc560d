import { createClient, type TokenInput } from "../../../src/client/index.js";
import type { DulyOptions } from "../../../src/index.js";
import { ok, startDuly } from "../../support/harness.js";

export const OPERATOR = "the-operators-token";

export async function startWithTokens(options: DulyOptions = {}) {
  const duly = await startDuly({ token: OPERATOR, ...options });
  const clientOf = (token: string) =>
    createClient({
      url: "http://localhost/graphql",
      token,
      fetch: (url, init) => duly.fetch(new Request(url, init)),
    });
  /** A full token for the prefix `<name>/`, unless `scope` says otherwise. */
  const tenant = async (name: string, scope: Partial<TokenInput> = {}) => {
    const input = { name, access: "FULL", prefix: `${name}/`, ...scope } as const;
    const { secret } = ok(await duly.client.createToken({ input }));
    return { ...clientOf(secret), secret };
  };
  /** Resolves once the server has subscribed. `until` reads up to that text, or to the stream's end. */
  const listen = async (token: string, query: string, variables = {}) => {
    const response = await duly.fetch(
      new Request("http://localhost/graphql", {
        method: "POST",
        headers: {
          authorization: `Bearer ${token}`,
          accept: "text/event-stream",
          "content-type": "application/json",
        },
        body: JSON.stringify({ query, variables }),
      }),
    );
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    let heard = "";
    return {
      async until(text?: string) {
        while (text === undefined || !heard.includes(text)) {
          const { value, done } = await reader.read();
          if (done) break;
          heard += value;
        }
        return heard;
      },
    };
  };
  return { ...duly, clientOf, tenant, listen };
}
