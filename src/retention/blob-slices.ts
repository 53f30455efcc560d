import { uncounted } from "./uncounted.js";

/** The native half of a Blob. */
interface BlobHandle {
  slice(this: BlobHandle, ...range: number[]): BlobHandle;
}

const state = uncounted({ cutFrom: new WeakMap<BlobHandle, BlobHandle>() });

/**
 * A slice shares its Blob's storage, but a heap snapshot shows it as a second copy. So each slice
 * is linked to the Blob that it was cut from, and heap/blobs.ts counts that one in its place.
 */
export function linkBlobSlices(): void {
  const blob = new Blob([]);
  const key = Object.getOwnPropertySymbols(blob).find((each) => each.description === "kHandle")!;
  const handles = Object.getPrototypeOf(Reflect.get(blob, key)) as BlobHandle;
  // oxlint-disable-next-line typescript/unbound-method -- It is applied to a handle below.
  const { slice } = handles;
  handles.slice = function (...range) {
    const piece = slice.apply(this, range);
    state.cutFrom.set(piece, state.cutFrom.get(this) ?? this);
    return piece;
  };
}
