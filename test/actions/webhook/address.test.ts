import { describe, expect, test } from "vitest";
import { vetAddress } from "../../../src/actions/webhook/address.js";

const CLOSED = { allowPrivate: false, allowedHosts: [] };
const ON_LOOPBACK = { allowPrivate: true, allowedHosts: [] };
const NAMED = { allowPrivate: false, allowedHosts: ["Billing.Internal"] };

function allowedUnder(address) {
  const policies = [CLOSED, ON_LOOPBACK, NAMED];
  return policies.map((policy) => vetAddress("billing.internal", address, policy) === null);
}

describe("vetting an address", () => {
  test.each([
    "93.184.215.14",
    "172.32.0.1",
    "2606:4700::1",
    "::ffff:5db8:d70e",
    "64:ff9b::5db8:d70e",
  ])("%s is public", (address) => expect(allowedUnder(address)).toEqual([true, true, true]));

  test.each([
    ...["127.0.0.1", "127.9.9.9", "10.0.0.1", "172.31.255.255", "192.168.1.1", "100.64.0.1"],
    ...["198.18.0.1", "::1", "fd12::1", "fec0::1", "::ffff:127.0.0.1", "::ffff:a00:1", "::7f00:1"],
    ...["64:ff9b::a00:1", "2002:c0a8:101::1"],
  ])("%s needs a server on loopback or an allowed host", (address) => {
    expect(allowedUnder(address)).toEqual([false, true, true]);
  });

  test.each([
    ...["169.254.1.1", "fe80::1", "fe80::1%eth0", "febf::1", "::ffff:169.254.1.1", "::a9fe:101"],
    ...["::ffff:0:a9fe:101", "64:ff9b::a9fe:101", "64:ff9b:1::a9fe:101", "2002:a9fe:101::"],
    ...["2001:0:1:1::5601:fefe", "0.0.0.0", "::", "224.0.0.1", "ff02::1", "255.255.255.255"],
  ])("%s is never called", (address) => {
    expect(allowedUnder(address)).toEqual([false, false, false]);
  });

  test("an allowed host is matched whole, however it is spelled", () => {
    expect(vetAddress("billing.internal.", "10.0.0.1", NAMED)).toBeNull();
    expect(
      vetAddress("fd12::1", "fd12::1", { ...CLOSED, allowedHosts: ["[FD12:0::1]"] }),
    ).toBeNull();
    expect(vetAddress("x.billing.internal", "10.0.0.1", NAMED)).toContain(
      "--allow-host x.billing.internal",
    );
  });
});
