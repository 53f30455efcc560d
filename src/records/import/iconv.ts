import type Iconv from "iconv-lite";
import { loadIconv } from "../../base/libraries.cjs";

/** Loaded on first use. Node 20's own TextDecoder reads Windows-1252 as Latin-1, with no euro sign. */
export function iconv(): typeof Iconv {
  return loadIconv();
}
