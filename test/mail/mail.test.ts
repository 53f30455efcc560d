import { expect, test } from "vitest";
import { sendMail } from "../../src/mail/send.js";
import { readMailServer } from "../../src/mail/server.js";
import { startMailServer } from "../support/mail-server.js";

const MAIL = { id: "evt_1", to: ["ops@example.com"], subject: "Sales", text: "Grüße: 5 €" };
const read = (url) => readMailServer(url, "DULY_SMTP");
const send = (server, mail = {}, signal = new AbortController().signal) =>
  sendMail(server, { ...MAIL, ...mail }, signal);

test.each([
  ["STARTTLS", {}],
  ["TLS from the start", { secure: true }],
])("a message arrives whole, after %s and a sign-in", async (_, options) => {
  const { url, messages, signIns } = await startMailServer({ password: "p@ss/w#rd", ...options });
  const attachments = [{ filename: "a.csv", content: "ü,1\r\n", contentType: "text/csv" }];
  expect(await send(read(url), { attachments })).toEqual({ error: null });
  expect(signIns).toEqual([{ user: "duly", secure: true }]);
  expect(messages).toMatchObject([
    {
      from: "duly@example.com",
      to: ["ops@example.com"],
      headers: { subject: "Sales", "message-id": "<evt_1@example.com>" },
      text: "Grüße: 5 €",
      attachments: [{ text: "ü,1\r\n" }],
    },
  ]);
});

test("line breaks in a subject or a text add no header and no recipient", async () => {
  const { url, messages } = await startMailServer();
  const text = "Bcc: b@example.com\r\n.\r\nRCPT TO:<c@example.com>";
  await send(read(url), { subject: "Hi\r\nBcc: a@example.com", text });
  expect(messages).toHaveLength(1);
  expect(messages[0].to).toEqual(["ops@example.com"]);
  expect(messages[0].headers.subject).toBe("Hi Bcc: a@example.com");
  expect(messages[0].headers).not.toHaveProperty("bcc");
  expect(messages[0].text.trimEnd()).toBe(text);
});

test("a 4xx may be tried again, and a 5xx may not", async () => {
  const { url, replies } = await startMailServer();
  replies.push(451, 554);
  expect(await send(read(url))).toEqual({ error: expect.stringContaining("451"), final: false });
  expect(await send(read(url))).toEqual({ error: expect.stringContaining("554"), final: true });
});

test("an address that is refused is named, and the others are not sent to again", async () => {
  const { url, messages } = await startMailServer();
  expect(await send(read(url), { to: ["ops@example.com", "x@unknown.example"] })).toEqual({
    error: "The mail server refused x@unknown.example. The other addresses got the message.",
    final: true,
  });
  expect(messages[0].to).toEqual(["ops@example.com"]);
});

test("a refused sign-in is told without the password", async () => {
  const { url } = await startMailServer({ password: "right" });
  const outcome = await send(read(url.replace("right", "hunter2")));
  expect(outcome).toMatchObject({ final: true, refusedSignIn: true });
  expect(outcome.error).toMatch(/refused the sign-in \(535\)/);
  expect(outcome.error).not.toContain("hunter2");
});

test("a password goes without TLS only to loopback", async () => {
  const plain = await startMailServer({ password: "secret", disabledCommands: ["STARTTLS"] });
  expect((await send({ ...read(plain.url), isLoopback: false })).error).toMatch(/STARTTLS/);
  expect(plain.signIns).toEqual([]);
  expect(await send(read(plain.url))).toEqual({ error: null });
});

test("another machine's certificate is checked before the password is sent", async () => {
  const { url, signIns } = await startMailServer({ password: "secret" });
  expect((await send({ ...read(url), isLoopback: false })).error).toMatch(/certificate/);
  expect(signIns).toEqual([]);
});

test.each(["onConnect", "onData"])("an abort ends a send that hangs at %s", async (step) => {
  const controller = new AbortController();
  const { url } = await startMailServer({ [step]: () => controller.abort("Timed out.") });
  expect(await send(read(url), {}, controller.signal)).toEqual({ error: "Timed out." });
});

test("a URL is read as people write it", () => {
  expect(
    read("smtps://a%40b.example:pw@Mail.Example.com?from=Duly <d@x.example>&to=a+1@x.example,b@x"),
  ).toEqual({
    host: "mail.example.com",
    port: 465,
    startsWithTls: true,
    isLoopback: false,
    signIn: { user: "a@b.example", pass: "pw" },
    from: { name: "Duly", address: "d@x.example" },
    to: ["a+1@x.example", "b@x"],
  });
  expect(read("smtp://[::1]?from=d@x")).toMatchObject({ port: 587, isLoopback: true });
});

test.each([
  ["https://mail.example.com?from=d@x", /Write it like/],
  ["smtp://u:hunter2/x@mail.example.com?from=d@x", /%2F/],
  ["smtp://u:hunter2@mail.example.com", /sender's address/],
  ["smtp://mail.example.com?from=d@x%0D%0ABcc:e@x", /sender's address/],
  ["smtp://mail.example.com?from=d@x&to=ops", /"ops" in its to/],
  ["smtp://mail.example.com?from=d@x&ignoreTLS=true", /only have from and to/],
  ["smtp://u@mail.example.com?from=d@x", /both a user name and a password/],
])("%s is refused", (url, message) => {
  expect(() => read(url)).toThrow(message);
  expect(() => read(url)).not.toThrow(/hunter2/);
});
