import { LIMITS } from "../base/limits.js";

const [QUOTE, BACKSLASH, COMMA, BRACE, BRACKET, END_BRACE, END_BRACKET] = Buffer.from('"\\,{[}]');
/** A shorter body is cheap to parse whole, and cannot have too many objects. */
const SHORTEST_COSTLY_BYTES = 1_000_000;
const DEEPEST_CUT = 8;

/**
 * Counts a JSON text's objects and lists without building them, and cuts each list of objects to one
 * over `LIMITS.listItems`. Whatever takes such a list refuses it either way, so the rest is wasted memory.
 */
export function cutLongLists(json: Buffer): { json: Buffer; containers: number } {
  if (json.length < SHORTEST_COSTLY_BYTES) return { json, containers: 0 };
  const kept: Buffer[] = [];
  /** For each open list, the objects in it. Negative for an open object, which is never cut. */
  const objects = new Float64Array(DEEPEST_CUT);
  let [containers, depth, keptFrom, cutDepth] = [0, 0, 0, -1];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === BRACE || byte === BRACKET) {
      containers++;
      if (byte === BRACE && depth < DEEPEST_CUT) objects[depth]!++;
      if (++depth < DEEPEST_CUT) objects[depth] = byte === BRACKET ? 0 : -Infinity;
    } else if (byte === END_BRACE || byte === END_BRACKET) {
      if (depth-- === cutDepth) [keptFrom, cutDepth] = [at, -1];
    } else if (byte === COMMA && cutDepth < 0 && depth > 0 && depth < DEEPEST_CUT) {
      if (objects[depth]! <= LIMITS.listItems) continue;
      kept.push(json.subarray(keptFrom, at));
      [keptFrom, cutDepth] = [json.length, depth];
    }
  }
  return {
    json: kept.length === 0 ? json : Buffer.concat([...kept, json.subarray(keptFrom)]),
    containers,
  };
}
