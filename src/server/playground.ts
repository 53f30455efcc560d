import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "../base/package-files.js";
import type { Reply } from "./reply.js";

/** The page carries its own scripts, styles and fonts, and may talk to this server only. */
const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' blob:",
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "font-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

export function asksForPlayground(request: Request): boolean {
  return request.method === "GET" && (request.headers.get("accept") ?? "").includes("text/html");
}

/** The numbered operations in docs/examples, in order. */
export async function readTabs(): Promise<string[]> {
  const folder = packageFile("docs/examples");
  const names = (await readdir(folder).catch(() => [])).filter((name) =>
    /^\d-.+\.graphql$/.test(name),
  );
  return Promise.all(names.sort().map((name) => readFile(join(folder, name), "utf8")));
}

export async function playgroundReply(hasToken: boolean): Promise<Reply> {
  const { renderGraphiQL } = await import("@graphql-yoga/render-graphiql");
  const headers = hasToken ? JSON.stringify({ Authorization: "Bearer <token>" }) : undefined;
  const tabs = await readTabs();
  return {
    status: 200,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      vary: "accept",
    },
    body: renderGraphiQL({
      title: "Duly",
      defaultTabs: tabs.map((query) => ({ query, headers })),
      defaultHeaders: headers,
      shouldPersistHeaders: false,
      subscriptionsProtocol: "SSE",
    }),
  };
}
