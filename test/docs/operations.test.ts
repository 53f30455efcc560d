// The examples for running Duly in production. Docker and Prometheus themselves do not run here:
// these tests do by hand what the examples tell them to.
import { load } from "js-yaml";
import { afterEach, expect, test } from "vitest";
import { scriptsFolder } from "../cli/support.js";
import { bearer } from "../server/support.js";
import { blockWith, linesOf, textOf } from "../support/manual.js";
import { cleanUp, runCommand, startServer, temporaryFolder } from "../support/process.js";

afterEach(cleanUp);

test("a server logs the line that is shown, with its own time and pid", async () => {
  const { stderr } = await (await startServer()).stop();
  const general = (log: string) =>
    log.replace(/"time":"[\d:.T-]{23}Z","pid":\d+/g, "TIME AND PID").trim();
  const shown = general(blockWith("docs/operations.md", "Stopping"));
  expect(general(stderr).split("\n")).toContain(shown);
});

test("the scrape file names the default port, a token that can scrape, and the rules' job", async () => {
  const { rule_files, scrape_configs } = load(blockWith("docs/operations.md", "scrape_configs"));
  const [{ job_name, authorization, static_configs, metrics_path = "/metrics" }] = scrape_configs;
  expect(textOf(`docs/examples/${rule_files[0]}`)).toContain(`up{job="${job_name}"}`);

  const [host, port] = static_configs[0].targets[0].split(":");
  const help = (await runCommand(["serve", "--help"])).stdout.replace(/\s+/g, " ");
  expect(help).toContain(`default: ${port},`);

  expect(Object.keys(authorization)).toEqual(["credentials_file"]);
  const url = new URL(metrics_path, (await startServer([], { env: { DULY_READ_TOKEN: "r" } })).url);
  expect(url.hostname).toBe(host);
  expect((await fetch(url)).status).toBe(401);
  expect(await (await fetch(url, { headers: bearer("r") })).text()).toContain("duly_ready 1");
});

test("the Docker commands fit the Dockerfile, and give its server what it needs", async () => {
  const [build, run] = linesOf(blockWith("docs/operations.md", "docker build"));
  const valuesOf = (line: string, flag: string) =>
    [...line.matchAll(new RegExp(`${flag} "?([^\\s"]+)`, "g"))].map(([, value]) => value);
  const dockerfile = textOf(valuesOf(build, "--file")[0]);
  const instruction = (name: string) => new RegExp(`^${name} (.*)$`, "m").exec(dockerfile)[1];
  const image = Object.fromEntries(
    instruction("ENV")
      .split(" ")
      .map((pair) => pair.split("=")),
  );

  expect(dockerfile).toContain(build);
  expect(run.split(" ").at(-1)).toBe(valuesOf(build, "--tag")[0]);
  expect(valuesOf(run, "--publish")).toEqual([`127.0.0.1:4000:${image.DULY_PORT}`]);
  expect(instruction("EXPOSE")).toBe(image.DULY_PORT);
  const [data, commands] = valuesOf(run, "--volume").map((volume) => volume.split(":")[1]);
  expect(data).toBe(instruction("VOLUME"));

  // A folder stands for the container's root, and loopback for its network.
  const root = temporaryFolder();
  scriptsFolder({}, root + data);
  scriptsFolder({ backup: "true" }, root + commands);
  const [, serve, ...flags] = JSON.parse(instruction("CMD"));
  expect(serve).toBe("serve");
  const server = await startServer(flags, {
    env: {
      DULY_DB: root + image.DULY_DB,
      DULY_COMMANDS: root + image.DULY_COMMANDS,
      ...Object.fromEntries(valuesOf(run, "--env").map((name) => [name, "secret"])),
    },
  });
  expect(await server.query("{ commands }")).toEqual({ commands: ["backup"] });
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
});
