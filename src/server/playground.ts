import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isBundled, packageFile } from "../base/package-files.js";
import type { PlaygroundSettings } from "../playground/main.js";
import type { Example } from "../playground/tabs.js";
import { type Reply, textReply } from "./reply.js";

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

const VIEWPORT = '<meta name="viewport" content="width=device-width, initial-scale=1" />';

export function asksForPlayground(request: Request): boolean {
  return request.method === "GET" && (request.headers.get("accept") ?? "").includes("text/html");
}

/** The numbered files in docs/examples, in order. `2-schedule-life.graphql` is "Schedule life". */
export async function readExamples(): Promise<Example[]> {
  const folder = packageFile("docs/examples");
  const files = (await readdir(folder).catch(() => []))
    .filter((file) => /^\d+-.+\.graphql$/.test(file))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  return Promise.all(
    files.map(async (file) => {
      const words = file.replace(/^\d+-|\.graphql$/g, "").replaceAll("-", " ");
      const title = words[0]!.toUpperCase() + words.slice(1);
      return { title, query: await readFile(join(folder, file), "utf8") };
    }),
  );
}

export async function playgroundReply(hasToken: boolean): Promise<Reply> {
  if (isBundled()) return textReply(404, "The playground is not part of a bundle.");
  return {
    status: 200,
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      vary: "accept",
    },
    body: await renderPage({ examples: await readExamples(), hasToken }),
  };
}

/** Yoga's page takes only JSON options, so its last statement gives way to src/playground. */
async function renderPage(settings: PlaygroundSettings): Promise<string> {
  const built = (file: string): Promise<string> =>
    readFile(packageFile(`dist/playground/${file}`), "utf8");
  const page = await built("graphiql.html");
  const json = JSON.stringify(settings).replace(/<(?=\/script|!--)/gi, "\\u003c");
  return [
    page
      .slice(0, page.lastIndexOf("YogaGraphiQL.renderYogaGraphiQL("))
      .replace("<title>", `${VIEWPORT}<title>`),
    "</script>",
    await built("page.html"),
    `<script>{ const settings = ${json}; ${await built("main.js")} }</script>`,
    "</body></html>",
  ].join("\n");
}
