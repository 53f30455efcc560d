import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** Makes a private authority in `folder`. `owner` is the account that is to own the files. */
export function privateAuthority(folder: string, owner = {}) {
  function create(name: string, ...more: string[]) {
    const [keyFile, file] = [`${name}.key`, `${name}.pem`].map((each) => join(folder, each));
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    const files = ["-subj", `/CN=${name}`, "-keyout", keyFile, "-out", file];
    execFileSync("openssl", [...request.split(" "), ...files, ...more], {
      stdio: "pipe",
      ...owner,
    });
    return { keyFile, file, tls: { key: readFileSync(keyFile), cert: readFileSync(file) } };
  }
  const { keyFile, file } = create("authority");
  return {
    file,
    issue: (host: string) =>
      create(host, "-CA", file, "-CAkey", keyFile, "-addext", `subjectAltName=DNS:${host}`),
  };
}
