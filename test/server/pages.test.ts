import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { consoleFileFor } from "../../src/server/console-files.js";
import { readExamples } from "../../src/server/playground.js";
import { listen } from "./support.js";

test("serves the playground with its tabs, needing no token and no other host", async () => {
  const { send } = await listen({ token: "full-token" });
  const { status, headers, body } = await send("/graphql", { headers: { accept: "text/html" } });
  expect(status).toBe(200);
  expect(headers["content-security-policy"]).toContain("default-src 'none'");
  expect(headers["content-security-policy"]).not.toMatch(/https?:|\*/);
  const tabs = (await readExamples()).map(({ query }) => query);
  expect(tabs.length).toBeGreaterThanOrEqual(2);
  for (const tab of tabs) expect(body.includes(JSON.stringify(tab))).toBe(true);
  expect(body.includes("full-token")).toBe(false);
});

test("serves the console and all that it links to, under a strict policy", async () => {
  execFileSync("npm", ["run", "--silent", "build:console"]);
  const { send } = await listen({ token: "full-token" });
  for (const base of ["/", "/mounted/here/"]) {
    const page = await send(base);
    expect(page.headers["content-type"]).toBe("text/html; charset=utf-8");
    expect(page.headers["content-security-policy"]).toContain("script-src 'self';");
    const links = [...page.body.matchAll(/(?:src|href)="(?!data:|#)([^"]+)"/g)];
    expect(links.length).toBeGreaterThan(0);
    for (const [, link] of links) {
      const { status, headers } = await send(new URL(link, `http://localhost${base}`).pathname);
      expect([link, status]).toEqual([link, 200]);
      expect(headers["content-type"]).toMatch(/javascript|css|svg/);
    }
  }
  expect((await send("/assets/missing.js")).status).toBe(404);
});

test("no path names a file outside the console's folder", () => {
  const paths = ["/assets/../../package.json", "/assets/..", "/assets/..%2fa", "/assets/a\\..\\b"];
  expect(paths.map(consoleFileFor)).toEqual([null, null, null, null]);
  expect(consoleFileFor("/assets/main-1a2b.js")).toBe("assets/main-1a2b.js");
});
