import fc from "fast-check";
import { expect, test } from "vitest";
import { Excerpt } from "../../src/actions/logs/excerpt.js";

test("an excerpt is a true start and end, and its count makes up the whole", () => {
  const unit = fc.constantFrom("a", "é", "a€", "😀a");
  const size = fc.oneof(fc.integer({ min: 65_530, max: 65_545 }), fc.nat(400_000));
  fc.assert(
    fc.property(unit, size, fc.integer({ min: 50, max: 70_000 }), (text, bytes, step) => {
      const printed = text.repeat(Math.ceil(bytes / Buffer.byteLength(text)));
      const all = Buffer.from(printed);
      const excerpt = new Excerpt();
      for (let start = 0; start < all.length; start += step)
        excerpt.add(all.subarray(start, start + step));

      const [head, count = "0", tail = ""] = String(excerpt.bytes()).split(
        /\n\[(.+) bytes left out\]\n/,
      );
      const kept = Buffer.byteLength(head + tail);
      expect(printed.startsWith(head) && printed.endsWith(tail)).toBe(true);
      expect(kept + Number(count.replaceAll(",", ""))).toBe(all.length);
      expect(kept).toBeLessThanOrEqual(65_536);
      expect(kept).toBeGreaterThanOrEqual(all.length <= 65_536 ? all.length : 65_530);
    }),
    { seed: 1, numRuns: 150 },
  );
});
