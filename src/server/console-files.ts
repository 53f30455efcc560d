import { extname } from "node:path";
import { loadConsoleFiles } from "../base/libraries.cjs";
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

/** The console's file for a path under any prefix. */
export function consoleFileFor(path: string): string | null {
  if (path.endsWith("/")) return "index.html";
  return /\/(assets\/\w[\w.-]*)$/.exec(path)?.[1] ?? null;
}

export function consoleReply(file: string): Reply {
  let body: string | undefined;
  try {
    body = loadConsoleFiles()[file];
  } catch {
    return textReply(404, "The console is not built. Run npm run build.");
  }
  if (body === undefined) return textReply(404, "Not found.");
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
