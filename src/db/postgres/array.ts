const ELEMENT_TYPE = { bigint: 20, text: 25 };
const HEADER_BYTES = 20;

/**
 * A one-dimensional array in PostgreSQL's binary format. As text, escaping and parsing it would
 * take a good part of a large batch's time, on both sides.
 */
export function postgresArray(type: keyof typeof ELEMENT_TYPE, values: readonly unknown[]): Buffer {
  let mostBytes = HEADER_BYTES + 12 * values.length;
  for (const value of values) if (typeof value === "string") mostBytes += 3 * value.length;
  const buffer = Buffer.allocUnsafe(mostBytes);
  let end = 0;
  // Dimensions, whether there may be nulls, the element type, the length and the first index.
  for (const field of [1, 1, ELEMENT_TYPE[type], values.length, 1])
    end = buffer.writeInt32BE(field, end);
  for (const value of values) {
    if (value == null) {
      end = buffer.writeInt32BE(-1, end);
    } else if (type === "text" && typeof value === "string") {
      const bytes = buffer.write(value, end + 4);
      end = buffer.writeInt32BE(bytes, end) + bytes;
    } else if (type === "bigint" && typeof value === "number" && Number.isSafeInteger(value)) {
      end = buffer.writeInt32BE(8, end);
      end = buffer.writeInt32BE(Math.floor(value / 2 ** 32), end);
      end = buffer.writeInt32BE(value | 0, end);
    } else {
      throw new TypeError(`A ${type} column cannot take this ${typeof value}.`);
    }
  }
  return buffer.subarray(0, end);
}
