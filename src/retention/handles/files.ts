// Open files. The system lists them, so an add-on's count too; only `node:fs` tells who opened one.
import fs from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import type { OpenHandle, Position } from "../protocol.js";
import { uncounted } from "../uncounted.js";
import { around } from "./around.js";
import { callers, ownPosition } from "./call-sites.js";

interface Opening {
  at: Position | null;
  /** Tells the file from a later one that got the same descriptor in some other way. */
  inode: number;
  /** Node closes a forgotten FileHandle when it collects it, which a check would do before it counts. */
  handle?: FileHandle;
}

const state = uncounted({
  byDescriptor: new Map<number, Opening>(),
  streams: new WeakMap<object, Position | null>(),
  /** Where the stream that is opening its file right now was made. */
  streamAt: null as Position | null,
});

export function watchFiles(): void {
  const here = (): Position | null => state.streamAt ?? ownPosition(callers());
  around(fs, "openSync", (open, args) => note(open(...args) as number, here()));
  around(fs, "open", (open, args) => {
    const done = args.at(-1);
    if (typeof done !== "function") return open(...args);
    const at = here();
    return open(...args.slice(0, -1), (error: unknown, fd: number) =>
      error ? done(error) : done(null, note(fd, at)),
    );
  });
  around(fs.promises, "open", async (open, args) => {
    const at = here();
    const handle = (await open(...args)) as FileHandle;
    note(handle.fd, at, handle);
    return handle;
  });
  // A stream opens its file a tick after it is made, when the task is no longer on the stack.
  for (const name of ["ReadStream", "WriteStream"] as const) {
    around(fs, `create${name}`, (create, args) => {
      const stream = create(...args) as object;
      state.streams.set(stream, here());
      return stream;
    });
    around(fs[name].prototype, "_construct", (construct, args, stream) => {
      state.streamAt = state.streams.get(stream) ?? null;
      try {
        return construct(...args);
      } finally {
        state.streamAt = null;
      }
    });
  }
  syncBuiltinESMExports();
}

export function openFiles(): OpenHandle[] {
  for (const [fd, { handle }] of state.byDescriptor) {
    if (handle?.fd === -1) state.byDescriptor.delete(fd);
  }
  return fs.readdirSync("/dev/fd").flatMap((name) => {
    const stats = statsOf(Number(name));
    if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isCharacterDevice())) return [];
    const opening = state.byDescriptor.get(Number(name));
    return { kind: "FILE", at: opening?.inode === stats.ino ? opening.at : null };
  });
}

function note(fd: number, at: Position | null, handle?: FileHandle): number {
  state.byDescriptor.set(fd, { at, inode: statsOf(fd)?.ino ?? 0, handle });
  return fd;
}

/** Null if it is closed by now, as the descriptor that read the list is. */
function statsOf(fd: number): fs.Stats | null {
  try {
    return fs.fstatSync(fd);
  } catch {
    return null;
  }
}
