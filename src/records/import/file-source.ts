import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { type FileHandle, open, stat, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SetupError, codeOf, messageOf } from "../../base/errors.js";

export interface FileSource {
  name: string;
  size: number;
  open(): AsyncIterable<Uint8Array>;
  close(): Promise<void>;
}

const READ_BYTES = 256 * 1024;

/** A file, a named pipe, or standard input for "-", as a source that can be read more than once. */
export async function openFileSource(
  path: string,
  onSpooled?: (bytes: number) => void,
): Promise<FileSource> {
  try {
    const isFile = path !== "-" && (await stat(path)).isFile();
    const file = isFile
      ? await open(path)
      : await spool(path === "-" ? process.stdin : createReadStream(path), onSpooled);
    const { size } = await file.stat();
    return { name: path, size, open: () => chunksOf(file), close: () => file.close() };
  } catch (error) {
    throw new SetupError(`Cannot read ${path}: ${reasonFor(error)}`);
  }
}

/**
 * A pipe goes to disk first: the reader looks ahead, and a slow writer must not keep the collection
 * locked. The copy has no name, so that not even a kill leaves it behind.
 */
async function spool(
  input: AsyncIterable<Buffer>,
  onSpooled?: (bytes: number) => void,
): Promise<FileHandle> {
  const path = join(tmpdir(), `duly-import-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600).catch((error: unknown) => {
    throw new Error(`no temporary file could be made (${messageOf(error)})`);
  });
  try {
    await unlink(path);
    let bytes = 0;
    for await (const chunk of input) {
      await file.appendFile(chunk);
      bytes += chunk.length;
      onSpooled?.(bytes);
    }
    return file;
  } catch (error) {
    await file.close();
    throw error;
  }
}

async function* chunksOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(READ_BYTES);
  for (let position = 0; ;) {
    const { bytesRead } = await file.read(buffer, 0, READ_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield Buffer.from(buffer.subarray(0, bytesRead));
  }
}

function reasonFor(error: unknown): string {
  if (codeOf(error) === "ENOENT") return "there is no such file.";
  return codeOf(error) === "EISDIR" ? "it is a folder. Name a file in it." : messageOf(error);
}
