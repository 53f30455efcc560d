// Brings the measured process's heap to rest, so that two snapshots differ only by what the task kept.
import { writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";
import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { writeHeapSnapshot } from "node:v8";
import { packageFile } from "../base/package-files.js";
import { dateTimer, lastTimer, type Timer } from "./handles/resources.js";
import { SCRIPT_URL, SOURCE_MARK } from "./protocol.js";

const TURNS_FOR_FINALIZERS = 10;
const TURNS_TO_CATCH_UP = 3;
const TYPESCRIPT_LOADER = /\/node_modules\/(tsx|esbuild|get-tsconfig|resolve-pkg-maps)\//;
const objectGroup = "duly";
const TYPED_ARRAY_PROTOTYPE = "Object.getPrototypeOf(Uint8Array.prototype)";

/** V8 keeps a tiny typed array's bytes inside the heap until someone asks for its `buffer`. */
const ASK_FOR_BUFFERS = `function () {
  const { get } = Object.getOwnPropertyDescriptor(${TYPED_ARRAY_PROTOTYPE}, "buffer");
  for (const array of this) if (ArrayBuffer.isView(array)) get.call(array);
}`;

/** One session for the whole check: connecting and disconnecting would itself change the heap. */
const session = new Session();
session.connect();

/** Brings the heap to rest and writes its snapshot to `fd`. Handles are counted before and after. */
export async function checkpoint(
  fd: number,
  fireTimeouts: () => boolean,
  countHandles: () => void,
): Promise<void> {
  // Also before, so that what catching up allocates on first use is in every snapshot.
  await catchUp();
  countHandles();
  beginPoolSlab();
  emptyDateCache();
  await emptyNodesOwnLogs();
  await collect();
  // Only now, when Node has dropped the timeouts that nothing listens to.
  if (fireTimeouts()) await collect();
  await moveBuffersOutOfHeap();
  writeHeapSnapshot(`/dev/fd/${fd}`);
  await catchUp();
  countHandles();
}

/** Finalizers run between collections, one registry in each turn of the event loop, and what they let go needs another. */
async function collect(): Promise<void> {
  for (let pass = 0; pass < 3; pass++) {
    for (let turn = 0; turn < TURNS_FOR_FINALIZERS; turn++) await nextTurn();
    gc!();
  }
}

/**
 * A snapshot stops the event loop for seconds, in which a peer may close an idle connection. The
 * task must not run before the timers and I/O that would tell it so.
 */
async function catchUp(): Promise<void> {
  for (let turn = 0; turn < TURNS_TO_CATCH_UP; turn++) {
    await sleep(1);
    await nextTurn();
  }
}

/** The inspector keeps the last 1,000 console messages, and fetch the timings of its first 250 calls. */
async function emptyNodesOwnLogs(): Promise<void> {
  await session.post("Runtime.discardConsoleEntries");
  performance.clearResourceTimings();
}

/** Otherwise a task that serves HTTP would read 0 or some 300 bytes, by the time of the snapshot. */
function emptyDateCache(): void {
  const timer = dateTimer();
  // Node drops a timer's list at once only if the timer is referenced.
  if (timer && !timer._destroyed) fire(timer.ref());
}

function fire(timer: Timer): void {
  timer._onTimeout?.();
  clearTimeout(timer);
}

/** Node's pool then holds one slab that nothing else does, however full the last one was. */
function beginPoolSlab(): void {
  const largestPooled = Math.max(1, (Buffer.poolSize >>> 1) - 1);
  const slab = Buffer.allocUnsafe(1).buffer;
  while (Buffer.allocUnsafe(largestPooled).buffer === slab);
}

async function moveBuffersOutOfHeap(): Promise<void> {
  const { result } = await session.post("Runtime.evaluate", {
    expression: TYPED_ARRAY_PROTOTYPE,
    objectGroup,
  });
  const query = { prototypeObjectId: result.objectId!, objectGroup };
  const { objects } = await session.post("Runtime.queryObjects", query);
  await session.post("Runtime.callFunctionOn", {
    objectId: objects.objectId,
    functionDeclaration: ASK_FOR_BUFFERS,
  });
  await session.post("Runtime.releaseObjectGroup", { objectGroup });
}

/** A longer timeout outlasts many runs of a frequent schedule, so what it holds really piles up. */
const LONGEST_FIRED_TIMEOUT_MS = 3_600_000;

/**
 * Node 24 holds an `AbortSignal.timeout` that went into `AbortSignal.any` until it fires. Between a
 * schedule's runs it would; between a check's, which follow at once, it would read as a leak.
 * Returns the function that fires the short ones made from now on, and says whether there were any.
 */
export function watchSignalTimeouts(): () => boolean {
  const timers: Timer[] = [];
  const original = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = function timeout(milliseconds) {
    const signal = original(milliseconds);
    if (milliseconds <= LONGEST_FIRED_TIMEOUT_MS) timers.push(lastTimer()!);
    return signal;
  };
  return () => {
    const pending = timers.filter((timer) => !timer._destroyed);
    timers.length = 0;
    for (const timer of pending) fire(timer);
    return pending.length > 0;
  };
}

/** Writes each script's mark and URL, its source and a NUL. The debugger disturbs the heap, so this is last. */
export async function writeSources(fd: number): Promise<void> {
  const urls = new Map<string, string>();
  const dist = `${pathToFileURL(packageFile("dist")).href}/`;
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (SCRIPT_URL.test(params.url)) urls.set(params.scriptId, params.url);
  });
  await session.post("Debugger.enable");
  for (const [scriptId, url] of urls) {
    const { scriptSource } = await session.post("Debugger.getScriptSource", { scriptId });
    const isRuntime =
      url.startsWith("node:") || url.startsWith(dist) || TYPESCRIPT_LOADER.test(url);
    const mark = isRuntime ? SOURCE_MARK.runtime : SOURCE_MARK.task;
    writeFileSync(fd, `${mark}${url}\n${scriptSource.replaceAll("\0", " ")}\0`);
  }
}
