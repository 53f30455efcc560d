// A webhook receiver that verifies and deduplicates.
//   WEBHOOK_SECRET=whsec_... PORT=3000 node docs/examples/receiver.mjs
import { createServer } from "node:http";
import { Webhook } from "standardwebhooks";

const MAX_BODY_BYTES = 1024 * 1024;
const webhook = new Webhook(process.env.WEBHOOK_SECRET);

// A real service makes the id a unique key in its database, in the transaction that does the work.
const workById = new Map();

async function handle({ type, data }) {
  console.log(`Handled ${type} for ${data.schedule}`);
}

/** Keeps the promise, so that a retry which overtakes a slow first delivery waits for it. */
async function handleOnce(id, message) {
  if (!workById.has(id)) workById.set(id, handle(message));
  try {
    await workById.get(id);
  } catch (error) {
    workById.delete(id);
    throw error;
  }
}

/** The signature covers the exact bytes, so verify them before any JSON parser has had them. */
async function readVerified(request) {
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes > MAX_BODY_BYTES) throw new Error("The body is too large.");
    chunks.push(chunk);
  }
  return webhook.verify(Buffer.concat(chunks), request.headers);
}

const server = createServer(async (request, response) => {
  const message = await readVerified(request).catch(() => null);
  if (!message) return response.writeHead(401).end();
  try {
    await handleOnce(request.headers["webhook-id"], message);
    response.writeHead(204).end();
  } catch (error) {
    console.error(error);
    response.writeHead(500).end();
  }
});

server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
