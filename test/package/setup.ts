import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Packing builds `dist/`, so it is done once, before the files run side by side. */
export default async function setup() {
  const folder = (process.env.DULY_TEST_PACKED = mkdtempSync(join(tmpdir(), "duly-packed-")));
  await (await import("./support.js")).pack();
  return () => rmSync(folder, { recursive: true, force: true });
}
