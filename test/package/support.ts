// The packed tarball, and a way to run npm outside this checkout.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { packageFile } from "../../src/base/package-files.js";

const manifestOf = (path: string) => JSON.parse(readFileSync(packageFile(path), "utf8"));

/** `pack` fills this folder once for the suite. */
const packed = process.env.DULY_TEST_PACKED!;
export const tarball = join(packed, `duly-${manifestOf("package.json").version}.tgz`);

// What npm tells its scripts about this checkout must not reach the outside projects.
export const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(name),
    ),
  ),
  npm_config_better_sqlite3_local_prebuilds: packed,
};

export async function run(cwd: string, ...[program, ...args]: string[]) {
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd, env }).catch(
    (error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    },
  );
  return stdout + stderr;
}

export const NPM = ["npm", "install", "--loglevel=warn", "--prefer-offline"];

export async function pack() {
  // Offered as the prebuilt binary, so that each install is spared two minutes of compiling.
  const { version } = manifestOf("node_modules/better-sqlite3/package.json");
  const prebuilt = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await run(
    packageFile("node_modules/better-sqlite3"),
    "tar",
    "-czf",
    join(packed, prebuilt),
    "build/Release/better_sqlite3.node",
  );
  await run(packageFile(""), "npm", "pack", "--pack-destination", packed);
}
