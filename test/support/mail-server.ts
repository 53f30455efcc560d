// A real SMTP server on loopback, which keeps what it is sent and closes when the test ends.
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { onTestFinished } from "vitest";

/** Undoes the transfer encoding of a part. */
function decode(headers, body) {
  const encoding = headers["content-transfer-encoding"];
  if (encoding === "base64") return Buffer.from(body, "base64").toString();
  if (encoding !== "quoted-printable") return body;
  const joined = body.replaceAll("=\r\n", "").replaceAll("%", "%25");
  return decodeURIComponent(joined.replace(/=([0-9A-F]{2})/g, "%$1"));
}

/** The headers by lower-case name, the text, and the attachments as parts of the same shape. */
function parse(raw) {
  const end = raw.indexOf("\r\n\r\n");
  const lines = raw.slice(0, end).split(/\r\n(?![ \t])/);
  const headers = Object.fromEntries(
    lines.map((line) => {
      const [, name, value] = /^([^:]+):\s*(.*)$/s.exec(line);
      return [name.toLowerCase(), value.replaceAll("\r\n", "")];
    }),
  );
  const body = raw.slice(end + 4);
  const boundary = /boundary="(.+?)"/.exec(headers["content-type"] ?? "")?.[1];
  if (!boundary) return { headers, text: decode(headers, body), attachments: [] };
  const parts = body.split(`--${boundary}`).slice(1, -1);
  const [first, ...attachments] = parts.map((part) => parse(part.slice(2, -2)));
  return { headers, text: first.text, attachments };
}

const refusal = (responseCode) => Object.assign(new Error("Not now"), { responseCode });

/**
 * It offers STARTTLS. With `password` it requires a sign-in. Other options go to SMTPServer.
 * Push status codes on `replies` to refuse the next messages. It knows no address at `unknown.example`.
 */
export async function startMailServer({ password = null, ...options } = {}) {
  const messages = [];
  const signIns = [];
  const replies = [];
  const server = new SMTPServer({
    logger: false,
    closeTimeout: 1,
    disableReverseLookup: true,
    authOptional: password === null,
    allowInsecureAuth: true,
    onAuth(auth, { secure }, done) {
      signIns.push({ user: auth.username, secure });
      if (auth.password === password) done(null, { user: auth.username });
      else done(new Error(`${auth.password} is wrong`));
    },
    onRcptTo: ({ address }, _session, done) =>
      done(address.endsWith("@unknown.example") ? refusal(550) : null),
    async onData(stream, { envelope, secure }, done) {
      const raw = await text(stream).catch(() => null);
      if (raw === null) return;
      if (replies.length > 0) return done(refusal(replies.shift()));
      const to = envelope.rcptTo.map(({ address }) => address);
      messages.push({ from: envelope.mailFrom.address, to, secure, raw, ...parse(raw) });
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  const { port } = server.server.address();
  const signIn = password === null ? "" : `duly:${encodeURIComponent(password)}@`;
  const url = `${options.secure ? "smtps" : "smtp"}://${signIn}127.0.0.1:${port}?from=duly@example.com`;
  return { url, port, messages, signIns, replies };
}
