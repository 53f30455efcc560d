// A server's sockets open when the task is no longer on the stack, so its `listen` stands for them.
import { Server } from "node:net";
import type { Position } from "../protocol.js";
import { uncounted } from "../uncounted.js";
import { around } from "./around.js";
import { callers, ownPosition } from "./call-sites.js";

const state = uncounted({ listenedAt: new WeakMap<object, Position | null>() });

export function watchServers(): void {
  around(Server.prototype, "listen", (listen, args, server) => {
    state.listenedAt.set(server, ownPosition(callers()));
    return listen(...args);
  });
}

/** For the handle of a server, or of a connection that one accepted. */
export function listenPosition(handle: object): Position | null {
  const key = Object.getOwnPropertySymbols(handle).find(
    (each) => each.description === "owner_symbol",
  );
  const owner = key && (Reflect.get(handle, key) as { server?: object } | null);
  return (owner && state.listenedAt.get(owner.server ?? owner)) ?? null;
}
