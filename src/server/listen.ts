import { lookup } from "node:dns/promises";
import { once } from "node:events";
import type { RequestListener } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { codeOf, messageOf, SetupError } from "../base/errors.js";
import { quote } from "../base/held.js";
import { http } from "../base/http.js";
import { isLoopbackName } from "./origins.js";

/** Longer than a proxy's usual minute, so that it never reuses a connection as Duly closes it. */
const KEEP_ALIVE_MS = 75_000;

export interface Port {
  url: string;
  /** Requests wait until this is called. */
  serve(listener: RequestListener): void;
  /** Stops listening, gives replies that are under way this long, then cuts every connection. */
  close(waitMs: number): Promise<void>;
}

/** The address is looked up once, so that the one judged is the one listened on. */
export async function resolveHost(host: string): Promise<{ address: string; isLoopback: boolean }> {
  const name = host.replace(/^\[(.*)\]$/, "$1");
  const found = name === "" ? null : await lookup(name).catch(() => null);
  if (found) return { address: found.address, isLoopback: isLoopbackName(found.address) };
  throw new SetupError(`The host ${quote(host)} is unknown. Give --host one of this machine's.`);
}

export async function takePort(address: string, port: number): Promise<Port> {
  const waiting: Parameters<RequestListener>[] = [];
  let handle: RequestListener = (...exchange) => void waiting.push(exchange);
  const server = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) =>
    handle(request, response),
  );
  try {
    await once(server.listen(port, address), "listening");
  } catch (error) {
    throw new SetupError(explain(error, address, port));
  }

  const host = isIPv6(address) ? `[${address}]` : address;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    serve(listener) {
      handle = listener;
      for (const exchange of waiting.splice(0)) listener(...exchange);
    },
    async close(waitMs) {
      const sweep = setInterval(() => server.closeIdleConnections(), 10);
      const deadline = setTimeout(() => server.closeAllConnections(), waitMs);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function explain(error: unknown, address: string, port: number): string {
  switch (codeOf(error)) {
    case "EADDRINUSE":
      return `Port ${port} on ${address} is already in use. Stop what is using it, or choose another with --port.`;
    case "EACCES":
      return `This user may not listen on port ${port}. Choose one above 1023 with --port.`;
    case "EADDRNOTAVAIL":
      return `${address} is not an address of this machine. Choose another with --host.`;
    default:
      return `Cannot listen on ${address}, port ${port}: ${messageOf(error)}`;
  }
}
