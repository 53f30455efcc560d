import { pathToFileURL } from "node:url";
import { packageFile } from "../../base/package-files.js";
import { type Position, SCRIPT_URL } from "../protocol.js";
import { uncounted } from "../uncounted.js";

/** Enough to get from a socket, through Node and a package or two, to the task. */
const DEEPEST = 64;
const DULY = `${pathToFileURL(packageFile("dist")).href}/`;

/** The calls that led here, nearest first, without Duly's own. */
export function callers(): NodeJS.CallSite[] {
  // oxlint-disable-next-line typescript/unbound-method -- It is only put back.
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, frames) => frames;
  Error.stackTraceLimit = DEEPEST;
  const frames = new Error().stack as unknown as NodeJS.CallSite[];
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return frames.filter((frame) => !urlOf(frame).startsWith(DULY));
}

export function urlOf(frame: NodeJS.CallSite): string {
  return frame.getFileName() ?? "";
}

/** The nearest call in a file that is neither Node's nor a package's. */
export function ownPosition(frames: readonly NodeJS.CallSite[]): Position | null {
  for (const frame of frames) {
    const url = urlOf(frame);
    if (!SCRIPT_URL.test(url) || /^node:|\/node_modules\//.test(url)) continue;
    const [line, column] = [frame.getLineNumber() ?? 0, (frame.getColumnNumber() ?? 1) - 1];
    // As a WeakMap's value, it would count as held by the key.
    return uncounted({ url, line, column });
  }
  return null;
}
