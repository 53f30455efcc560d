// Sends one plain-text message over a connection of its own. Alerts and the email action use it.
import { connect, type Socket } from "node:net";
import { once } from "node:events";
import { domainToASCII } from "node:url";
import { codeOf, messageOf } from "../base/errors.js";
import type { MailServer } from "./server.js";

const SUBJECT_CHARACTERS = 200;
const REASON_CHARACTERS = 300;

export interface Mail {
  /** Becomes the Message-ID, so that a mailbox can drop a message that arrives twice. */
  id: string;
  /** Each must pass `isMailAddress`. */
  to: readonly string[];
  subject: string;
  text: string;
  attachments?: readonly { filename: string; content: string; contentType: string }[];
}

export interface MailOutcome {
  /** Null if the server took the message for every address. */
  error: string | null;
  /** Sending again would not help, or would reach some addresses twice. */
  final?: boolean;
  refusedSignIn?: boolean;
}

/** Never rejects. Aborting the signal closes the connection. */
export async function sendMail(
  server: MailServer,
  mail: Mail,
  signal: AbortSignal,
): Promise<MailOutcome> {
  let socket: Socket | undefined;
  try {
    const { createTransport } = await import("nodemailer");
    // Nodemailer takes no signal, so it is handed a socket that does.
    socket = connect({ host: server.host, port: server.port, signal });
    socket.on("error", () => {});
    await once(socket, "connect");
    const transport = createTransport({
      connection: socket,
      host: server.host,
      port: server.port,
      secure: server.startsWithTls,
      auth: server.signIn ?? undefined,
      requireTLS: server.signIn !== null && !server.isLoopback,
      // A mail server on this machine usually has a self-signed certificate, and needs no TLS.
      tls: { rejectUnauthorized: !server.isLoopback },
    });
    const { rejected } = await transport.sendMail({
      messageId: `<${mail.id}@${domainToASCII(server.from.address.replace(/.*@/, ""))}>`,
      from: server.from,
      to: mail.to.map((address) => ({ name: "", address })),
      subject: oneLine(mail.subject, SUBJECT_CHARACTERS),
      text: mail.text,
      attachments: mail.attachments?.map((attachment) => ({ ...attachment })),
      // Asks mailboxes not to answer with an out-of-office reply.
      headers: { "Auto-Submitted": "auto-generated" },
    });
    if (rejected.length === 0) return { error: null };
    const error = `The mail server refused ${rejected.join(", ")}. The other addresses got the message.`;
    return { error, final: true };
  } catch (error) {
    return signal.aborted ? { error: messageOf(signal.reason) } : describeFailure(server, error);
  } finally {
    socket?.destroy();
  }
}

function describeFailure({ host, port }: MailServer, error: unknown): MailOutcome {
  const status = error instanceof Error && "responseCode" in error ? Number(error.responseCode) : 0;
  const final = status >= 500;
  const failed = `Sending e-mail through ${host}:${port} failed`;
  // The server's own words are left out here, since they may repeat the credentials.
  if (codeOf(error) === "EAUTH") {
    const reason = `it refused the sign-in (${status}). Check the user name and password.`;
    return { error: `${failed}: ${reason}`, final, refusedSignIn: true };
  }
  return { error: `${failed}: ${oneLine(messageOf(error), REASON_CHARACTERS)}`, final };
}

function oneLine(text: string, maxCharacters: number): string {
  const line = text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim();
  return line.slice(0, maxCharacters).toWellFormed();
}
