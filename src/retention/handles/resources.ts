// The handles of the event loop: sockets, child processes, timers, watchers, workers and ports.
import { createHook } from "node:async_hooks";
import { promiseHooks } from "node:v8";
import type { OpenHandle } from "../protocol.js";
import type { HandleKind } from "../report.js";
import { uncounted } from "../uncounted.js";
import { callers, ownPosition, urlOf } from "./call-sites.js";
import { listenPosition } from "./servers.js";

export type Timer = NodeJS.Timeout & { _destroyed?: boolean; _onTimeout?: (() => void) | null };

interface Resource {
  hasRef?(): boolean | undefined;
  ref(): void;
  unref(): void;
  _destroyed?: boolean;
}

/** By the name that `async_hooks` has for each. */
const KINDS = new Map<string, HandleKind>([
  ["TCPWRAP", "SOCKET"],
  ["TCPSERVERWRAP", "SOCKET"],
  ["PIPEWRAP", "SOCKET"],
  ["PIPESERVERWRAP", "SOCKET"],
  ["UDPWRAP", "SOCKET"],
  ["PROCESSWRAP", "CHILD_PROCESS"],
  ["Timeout", "TIMER"],
  ["FSEVENTWRAP", "WATCHER"],
  ["STATWATCHER", "WATCHER"],
  ["WORKER", "WORKER"],
  ["MESSAGEPORT", "OTHER"],
  ["SIGNALWRAP", "OTHER"],
  ["TTYWRAP", "OTHER"],
]);

/** What these scripts open is part of something that is counted, or is Node's own housekeeping. */
const PARTS = new Map([
  ["PIPEWRAP", /^node:internal\/child_process$/],
  ["MESSAGEPORT", /^node:internal\/worker(\/messaging)?$/],
  ["Timeout", /^node:/],
]);
const ONLY_PASSES_ON = /^node:(internal\/)?(async_hooks|timers|timers\/promises)$|^$/;
const LEAST_TO_SWEEP = 1000;

const state = uncounted({
  open: [] as (OpenHandle & { resource: WeakRef<Resource> })[],
  /** A timer that is refreshed after it has fired is announced again. */
  listed: new WeakSet<Resource>(),
  sweepAt: LEAST_TO_SWEEP,
  lastTimer: null as WeakRef<Timer> | null,
  dateTimer: null as WeakRef<Timer> | null,
});

export function watchResources(): void {
  // A hook makes Node put ids on every promise, which would add to the bytes of a leak of promises.
  const { createHook: hookPromises } = promiseHooks;
  promiseHooks.createHook = () => () => {};
  createHook({
    init: (_id, type, _trigger, resource) => note(type, resource as Resource),
  }).enable();
  promiseHooks.createHook = hookPromises;
}

export function openResources(): OpenHandle[] {
  sweep();
  // Of two lines with equal counts, the one that made a connection says more than the one that listened.
  const placed = state.open.filter(({ at }) => at).map(({ kind, at }) => ({ kind, at }));
  const others = state.open
    .filter(({ at }) => !at)
    .map(({ kind, resource }) => ({ kind, at: listenPosition(resource.deref()!) }));
  return [...placed, ...others];
}

/** The timer that was made last. */
export function lastTimer(): Timer | undefined {
  return state.lastTimer?.deref();
}

/** The timer that ends the second for which Node's HTTP servers cache their Date header. */
export function dateTimer(): Timer | undefined {
  return state.dateTimer?.deref();
}

function note(type: string, resource: Resource): void {
  const kind = KINDS.get(type);
  if (!kind || state.listed.has(resource)) return;
  if (kind === "TIMER") state.lastTimer = new WeakRef(resource as Timer);
  const frames = callers();
  const opener = frames.map(urlOf).find((url) => !ONLY_PASSES_ON.test(url));
  if (opener === "node:internal/http") state.dateTimer = state.lastTimer;
  if (PARTS.get(type)?.test(opener ?? "node:")) return;
  // Not yet fully made, a handle would be taken for a closed one. So sweep between turns.
  if (state.open.length === state.sweepAt) setImmediate(sweep);
  state.listed.add(resource);
  state.open.push({ kind, at: ownPosition(frames), resource: new WeakRef(resource) });
}

function sweep(): void {
  state.open = state.open.filter((entry) => {
    const resource = entry.resource.deref();
    if (resource && (entry.kind === "TIMER" ? !resource._destroyed : isOpen(resource))) return true;
    if (resource) state.listed.delete(resource);
    return false;
  });
  state.sweepAt = 2 * state.open.length + LEAST_TO_SWEEP;
}

/** Node has no list of unreferenced handles, but only an open one can be referenced. */
function isOpen(handle: Resource): boolean {
  // An agent announces each further use of a socket, with a stand-in that has no such method.
  if (!handle.hasRef) return false;
  if (handle.hasRef()) return true;
  handle.ref();
  const tookEffect = handle.hasRef() === true;
  handle.unref();
  return tookEffect;
}
