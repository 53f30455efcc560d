import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import { packageFile } from "../base/package-files.js";
import { type Reply, textReply } from "./reply.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const CONTENT_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
]);

/** The console's file for a path under any prefix. The pattern lets no name leave the folder. */
export function consoleFileFor(path: string): string | null {
  if (path.endsWith("/")) return "index.html";
  return /\/(assets\/\w[\w.-]*)$/.exec(path)?.[1] ?? null;
}

export async function consoleReply(file: string): Promise<Reply> {
  const body = await readFile(packageFile(`dist/console/${file}`)).catch(() => null);
  if (body === null) {
    const isPage = file === "index.html";
    return textReply(404, isPage ? "The console is not built. Run npm run build." : "Not found.");
  }
  return {
    status: 200,
    headers: {
      "content-type": CONTENT_TYPES.get(extname(file)) ?? "application/octet-stream",
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": "no-cache",
    },
    body,
  };
}
