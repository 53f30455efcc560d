import { describe, expect, test } from "vitest";
import { defineWebhook } from "../../../src/actions/webhook/target.js";
import { SECRET } from "../../support/receiver.js";

const url = "https://shop.example/hook";
const headers = [{ name: "Authorization", value: "Bearer hunter2" }];
const saved = { url, headers, secret: SECRET };
const define = (input, previous = null): any =>
  defineWebhook({ url, ...input }, previous, { allowPrivate: false, allowedHosts: [] });
const header = (name, value = "hunter2") => ({ headers: [{ name, value }] });

describe("defining a webhook", () => {
  test("generates a fresh secret that it would also accept", () => {
    const { secret } = define({});
    expect(secret).toMatch(/^whsec_.{44}$/);
    expect(define({}).secret).not.toBe(secret);
    expect(define({ secret })).toEqual({ url, headers: [], secret });
  });

  test("keeps headers and secret for the same origin, unless they are given", () => {
    const moved = "https://SHOP.example:443/v2";
    expect(define({ url: moved }, saved)).toEqual({ ...saved, url: moved });
    expect(define({ headers: [] }, saved)).toEqual({ ...saved, headers: [] });
  });

  test.each([
    "https://other.example/hook",
    "http://shop.example/hook",
    "https://shop.example:8443",
  ])("carries neither over to %s", (other) => {
    expect(define({ url: other }, saved).headers).toEqual([]);
    expect(define({ url: other }, saved).secret).not.toBe(SECRET);
  });

  test.each([
    [{ url: " " }, "MISSING", "url"],
    [{ url: "shop.example/hook" }, "INVALID", "url"],
    [{ url: "ftp://shop.example" }, "INVALID", "url"],
    [{ url: "https://shop.example/a\nb" }, "INVALID", "url"],
    [{ url: "https://shop.example/\0" }, "INVALID", "url"],
    [{ url: "https://me:hunter2@shop.example" }, "INVALID", "url"],
    [{ url: url + "x".repeat(2048) }, "OUT_OF_RANGE", "url"],
    [{ url: "http://localhost:3000" }, "INVALID", "url"],
    [{ url: "http://0x7f.1" }, "INVALID", "url"],
    [{ url: "http://[::ffff:10.0.0.1]" }, "INVALID", "url"],
    [{ secret: "hunter2" }, "INVALID", "secret"],
    [{ secret: "" }, "INVALID", "secret"],
    [{ secret: `${SECRET}!` }, "INVALID", "secret"],
    [header("Webhook-Id"), "INVALID", "headers.0.name"],
    [header("Host"), "INVALID", "headers.0.name"],
    [header("Authorization: hunter2"), "INVALID", "headers.0.name"],
    [header("X-Key", "hunter2\r\nX-Other: 1"), "INVALID", "headers.0.value"],
    [header("X-Key", "hunter2😀"), "INVALID", "headers.0.value"],
    [header("X-Key", "x".repeat(20_000)), "OUT_OF_RANGE", "headers"],
    [{ headers: [...headers, ...header("authorization").headers] }, "INVALID", "headers.1.name"],
  ])("holds bad input without repeating a secret (%#)", (input, reason, field) => {
    const held = define(input);
    expect(held).toMatchObject({ held: true, reason, field });
    expect(held.message).not.toContain("hunter2");
  });
});
