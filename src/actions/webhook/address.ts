// Decides which network addresses a webhook may call, so that saving a URL gives nobody a way into
// the server's private network. It looks nothing up and connects to nothing.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

export interface AddressPolicy {
  /** True when the server itself listens on loopback only. */
  allowPrivate: boolean;
  /** Names or addresses that may be loopback or private all the same. */
  allowedHosts: string[];
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const NEVER: Record<string, string> = {
  linkLocal: "link-local",
  unspecified: "unspecified",
  multicast: "multicast",
  broadcast: "broadcast",
};

/** Why `host` may not be called at `address`, or null if it may. */
export function vetAddress(host: string, address: string, policy: AddressPolicy): string | null {
  const ranges = destinationsOf(ipaddr.parse(address.replace(/%.*/, ""))).map((one) => one.range());
  const subject = host === address ? `${host} is` : `${host} is at ${address},`;
  const never = ranges.map((range) => NEVER[range]).find((kind) => kind !== undefined);
  if (never) return `${subject} in the ${never} range, which Duly never calls. Use another host.`;
  if (policy.allowPrivate || ranges.every((range) => range === "unicast")) return null;
  if (policy.allowedHosts.some((allowed) => canonical(allowed) === canonical(host))) return null;
  const kind = ranges.includes("loopback") ? "loopback" : "private";
  return `${subject} in a ${kind} range. To call it, start Duly with --allow-host ${host}.`;
}

/** A URL's host name or address, without the brackets around IPv6. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** The addresses of a host that needs no look-up. Hosts files often give localhost one family. */
export function fixedAddresses(host: string): string[] | null {
  if (isIP(host)) return [host];
  return /(^|\.)localhost\.?$/.test(host) ? ["127.0.0.1", "::1"] : null;
}

/** Where packets really go: several IPv6 ranges only wrap an IPv4 address. */
function destinationsOf(address: Address): Address[] {
  if (address.kind() === "ipv4") return [address];
  const bytes = address.toByteArray();
  const last = new ipaddr.IPv4(bytes.slice(12));
  const isIn = (cidr: string): boolean => address.match(ipaddr.parseCIDR(cidr));
  if (isIn("::/127")) return [address];
  if (["::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "64:ff9b::/96"].some(isIn)) return [last];
  if (isIn("64:ff9b:1::/48")) return [address, last];
  if (isIn("2002::/16")) return [new ipaddr.IPv4(bytes.slice(2, 6))];
  if (isIn("2001::/32")) return [address, new ipaddr.IPv4(last.octets.map((byte) => byte ^ 255))];
  return [address];
}

function canonical(host: string): string {
  const bare = host.trim().replace(/^\[|\]$|\.$/g, "");
  return isIP(bare) ? ipaddr.parse(bare).toString() : bare.toLowerCase();
}
