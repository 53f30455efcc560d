// The thread behind `SqliteReader`. It answers each statement in turn, and ends on null.
import { parentPort, workerData } from "node:worker_threads";
import { codeOf, messageOf } from "../../base/errors.js";
import { DatabaseUnavailable, type Statement } from "../engine.js";
import { SqliteConnection } from "./connection.js";
import type { ReaderReply } from "./reader.js";

let connection: SqliteConnection | undefined;

function answer(statement: Statement): ReaderReply {
  try {
    connection ??= new SqliteConnection(workerData as string, { readonly: true });
    return { rows: connection.execute(statement).rows };
  } catch (thrown) {
    // An error loses its class and its code between threads.
    const error = thrown instanceof DatabaseUnavailable ? thrown.cause : thrown;
    return { message: messageOf(error), code: codeOf(error) };
  }
}

parentPort?.on("message", (statement: Statement | null) => {
  if (statement) return parentPort?.postMessage(answer(statement));
  connection?.close();
  parentPort?.close();
});
