import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SetupError } from "../../../src/base/errors.js";
import { folderWith, open } from "./support.js";

const FINE = "export default () => 1";

describe("finding and loading task files", () => {
  test.each([
    {},
    { "package.json": '{"type":"commonjs"}' },
    { "package.json": '{"type":"module"}' },
  ])("runs every kind of file in a folder with %j", async (manifest) => {
    const folder = folderWith({
      ...manifest,
      "a.js": "export default () => 'a'",
      "b.mjs": "export default async () => 'b'",
      "c.ts": "import { Letter } from './_letter.js'; export default (): string => Letter.C",
      "d é#.ts":
        "import { Letter } from './_letter.js'; const d: string = await Letter.D; export default () => d",
      "_letter.ts": "export enum Letter { C = 'c', D = 'd' }",
      "types.d.ts": "declare const x: 1",
      ".hidden.js": "broken(",
      "notes.md": "",
    });
    const { runner, run } = await open(folder);
    expect(runner.names).toEqual(["a", "b", "c", "d é#"]);
    expect(runner.fileOf("b")).toBe(join(folder, "b.mjs"));
    expect(await Promise.all(runner.names.map((name) => run(name)))).toEqual(
      ["a", "b", "c", "d"].map((letter) => ({ error: null, output: `"${letter}"` })),
    );
  });

  test("takes module.exports as the default export", async () => {
    const { run } = await open(folderWith({ "old.js": "module.exports = () => 7" }));
    expect(await run("old")).toEqual({ error: null, output: "7" });
  });

  test.each([
    [{ "a.js": FINE, "a.ts": FINE }, /a\.js and a\.ts .* both be the task "a"/],
    [{ "a.mjs": FINE, "b.mjs": "export default (" }, /b\.mjs does not load: Unexpected end/],
    [{ "a.ts": "export default (: =>" }, /a\.ts does not load: .*a\.ts:1/],
    [{ "a.mjs": "export const run = () => 1" }, /no function as its default export/],
    [{ "a.mjs": "import 'not-installed'" }, /Cannot find package 'not-installed'/],
    [{ "a.mjs": "process.exit(3)" }, /exited early, with code 3/],
    [{ "a.mjs": `Promise.reject(new Error('no database')); ${FINE}` }, /no database/],
  ])("refuses %j in one line", async (files, message) => {
    const error = await open(folderWith(files)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SetupError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("\n");
  });

  test("refuses a missing folder, and a file in place of one", async () => {
    const folder = folderWith({ "a.js": FINE });
    await expect(open(join(folder, "nowhere"))).rejects.toThrow(/does not exist/);
    await expect(open(join(folder, "a.js"))).rejects.toThrow(/is a file/);
  });

  test("runs the manual's examples", async () => {
    const { runner, run } = await open("docs/examples/tasks");
    expect(runner.names).toEqual(expect.arrayContaining(["invoice", "leaky-cache"]));
    for (const name of runner.names) expect((await run(name)).error).toBeNull();
  });
});
