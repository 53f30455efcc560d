import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

const NOTIFICATION = "A".charCodeAt(0);

export type DatabaseProxy = Awaited<ReturnType<typeof startProxy>>;

/** Stands between one server and PostgreSQL, so that a test can break the connections. */
export async function startProxy(databaseUrl: string, { withoutNotifications = false } = {}) {
  let target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  let onCommit: (() => void) | null = null;
  let stallMarker: string | null = null;
  /** Those that are open on both sides, and carry nothing. */
  const silent = new WeakSet<Socket>();
  let isSilent = false;
  const seen = { stalls: 0, droppedNotifications: 0 };

  const server = createServer({ noDelay: true }, (near) => {
    if (isSilent) {
      sockets.add(
        near
          .on("error", () => {})
          .on("close", () => sockets.delete(near))
          .resume(),
      );
      return;
    }
    const far = connect({ host: target.hostname, port: Number(target.port), noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on("error", () => {});
      from.on("close", () => {
        sockets.delete(from);
        if (!silent.has(from)) to.destroySoon();
        // As PostgreSQL's keep-alive would, much later.
        else if (to === far) setTimeout(() => far.destroy(), 20_000).unref();
      });
    }

    let isStalled = false;
    near.on("data", (chunk) => {
      if (isStalled || silent.has(near)) return;
      far.write(chunk);
      if (stallMarker && chunk.includes(stallMarker)) {
        [isStalled, stallMarker] = [true, null];
        seen.stalls++;
      } else if (onCommit && chunk.includes("commit\0")) {
        near.destroy();
        onCommit();
      }
    });

    // A message from PostgreSQL is a letter for its type, then a length that counts itself.
    let unread = Buffer.alloc(0);
    far.on("data", (chunk) => {
      if (silent.has(far)) return;
      if (!withoutNotifications) return void near.write(chunk);
      unread = Buffer.concat([unread, chunk]);
      while (unread.length >= 5 && unread.length > unread.readUInt32BE(1)) {
        const message = unread.subarray(0, 1 + unread.readUInt32BE(1));
        unread = unread.subarray(message.length);
        if (message[0] === NOTIFICATION) seen.droppedNotifications++;
        else near.write(message);
      }
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const url = new URL(databaseUrl);
  url.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const cut = () => {
    const hadAny = sockets.size > 0;
    for (const socket of sockets) socket.destroy();
    return hadAny;
  };
  return {
    url: url.href,
    /** Drops every connection. False if there was none. */
    cut,
    seen,
    /** New connections go to this database, as after a change of DNS. The open ones stay. */
    redirect: (to: string) => void (target = new URL(to)),
    /** Drops every packet for this long, and those of the connections until then for ever. */
    async silence(milliseconds: number) {
      for (const socket of sockets) silent.add(socket);
      isSilent = true;
      await sleep(milliseconds);
      isSilent = false;
    },
    /** The connection that next sends this text stays open, but nothing more of it gets through. */
    stallAfter: (marker: string) => void (stallMarker = marker),
    /** Lets the next commit through and loses its answer. False if none came in time. */
    loseNextCommitReply: (withinMs: number) =>
      new Promise<boolean>((resolve) => {
        const finish = (happened: boolean) => {
          clearTimeout(timer);
          onCommit = null;
          resolve(happened);
        };
        const timer = setTimeout(finish, withinMs, false);
        onCommit = () => finish(true);
      }),
    close() {
      server.close();
      cut();
    },
  };
}
