import { SourceMap, type SourceMapPayload } from "node:module";

/** From a position in a script as it ran, to its line as it was written; 0 where that is unknown. */
export type LineFinder = (url: string, line: number, column: number) => number;

const INLINE_MAP = "//# sourceMappingURL=data:application/json;base64,";
const TYPESCRIPT = /\.[cm]?tsx?$/;

/** TypeScript runs compiled onto a single line, with a map of its own file at the end. */
export function lineFinder(sources: readonly { url?: string; text: string }[]): LineFinder {
  const texts = new Map(sources.map(({ url = "", text }) => [filePath(url), text]));
  const maps = new Map<string, SourceMap | null>();
  return (url, line, column) => {
    const path = filePath(url);
    if (!maps.has(path)) maps.set(path, ownMapOf(path, texts.get(path) ?? ""));
    const map = maps.get(path);
    if (!map) return TYPESCRIPT.test(path) ? 0 : line;
    const entry = map.findEntry(line - 1, column);
    return "originalLine" in entry ? entry.originalLine + 1 : 0;
  };
}

function ownMapOf(path: string, text: string): SourceMap | null {
  const at = text.lastIndexOf(INLINE_MAP);
  if (at < 0) return null;
  try {
    const json = Buffer.from(text.slice(at + INLINE_MAP.length), "base64").toString();
    const payload = JSON.parse(json) as SourceMapPayload;
    const isOwn = payload.sources.every((source) => fileName(source) === fileName(path));
    return isOwn ? new SourceMap(payload) : null;
  } catch {
    return null;
  }
}

export function fileName(url: string): string {
  const path = filePath(url);
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A module is named by its URL, and a CommonJS script by its path. */
export function filePath(url: string): string {
  if (!url.startsWith("file:")) return url;
  const path = url.replace(/^file:\/\/|[?#].*/g, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
