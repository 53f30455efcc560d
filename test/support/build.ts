import { execFileSync } from "node:child_process";

/** Child processes and the command line run from `dist/`, which must match the source. */
export default function build() {
  execFileSync("npm", ["run", "--silent", "build:server"], { stdio: "inherit" });
  if (process.env.DULY_TEST_SUITE === "browser")
    execFileSync("npm", ["run", "--silent", "build:console"], { stdio: "inherit" });
}
