// Follows docs/examples/Dockerfile without Docker: each stage is a folder that stands for its root.
import { execSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";
import { cleanUp, startServer, temporaryFolder } from "../support/process.js";

afterAll(cleanUp);

const instructions = readFileSync(packageFile("docs/examples/Dockerfile"), "utf8")
  .replaceAll("\\\n", "")
  .split("\n")
  .filter((line) => /^[A-Z]/.test(line))
  .map((line) => /^(\w+) (.*)$/.exec(line).slice(1));

/** `npm ci` would compile better-sqlite3 for minutes, so this checkout's build of it stands in. */
const NPM_CI = `npm ci --ignore-scripts --prefer-offline --no-audit \\
  && cp -R "${packageFile("node_modules/better-sqlite3/build")}" node_modules/better-sqlite3/ \\
  && npm run prepare`;

function buildImage() {
  const stages = new Map<string, string>();
  const image = { root: "", folder: "", env: {} as Record<string, string>, CMD: [], check: [] };
  const rooted = (text: string) => text.replace(/(?<=^|[ =])\//g, `${image.root}/`);
  for (const [name, text] of instructions) {
    const words = text.split(" ");
    if (name === "FROM") {
      image.folder = image.root = temporaryFolder();
      mkdirSync(rooted("/usr/local/bin"), { recursive: true });
      stages.set(words[2], image.root);
    }
    if (name === "WORKDIR") mkdirSync((image.folder = rooted(text)), { recursive: true });
    if (name === "COPY") {
      const stage = /^--from=(\S+)/.exec(text)?.[1];
      const [target, ...sources] = words.slice(stage ? 1 : 0).reverse();
      for (const source of sources) {
        const to = target.startsWith("/") ? rooted(target) : join(image.folder, target);
        const from = stage ? join(stages.get(stage), source) : packageFile(source);
        const options = { recursive: true, verbatimSymlinks: true };
        cpSync(from, target.endsWith("/") ? join(to, source) : to, options);
      }
    }
    if (name === "RUN") {
      // This machine has no user named node.
      const line = rooted(text.replace(/ && chown [^&]*/, "")).replace("npm ci", NPM_CI);
      const outsideNpm = Object.entries(process.env).filter(
        ([key]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(key),
      );
      execSync(line, { cwd: image.folder, env: Object.fromEntries(outsideNpm), stdio: "pipe" });
    }
    if (name === "ENV")
      Object.assign(image.env, Object.fromEntries(words.map((word) => rooted(word).split("="))));
    if (name === "CMD") image.CMD = JSON.parse(text);
    if (name === "HEALTHCHECK") image.check = JSON.parse(text.slice(text.indexOf("[")));
  }
  return image;
}

test("the image's command serves the console and the playground, and is healthy", async () => {
  const { root, folder, env, CMD, check } = buildImage();
  const [program, command, ...flags] = CMD;
  expect(command).toBe("serve");
  const server = await startServer(flags, {
    main: join(root, "usr/local/bin", program),
    cwd: folder,
    env: { ...env, DULY_HOST: "127.0.0.1", DULY_PORT: "0" },
  });
  const page = async (path: string) =>
    (await fetch(server.url + path, { headers: { accept: "text/html" } })).text();
  expect(await page("/")).toContain("<script");
  expect(await page("/graphql")).toContain("Schedule life");

  const checkEnv = { ...process.env, DULY_PORT: new URL(server.url).port };
  expect(spawnSync(check[0], check.slice(1), { env: checkEnv }).status).toBe(0);
  expect((await server.stop()).status).toBe(0);
}, 600_000);
