export const peakMegabytes = () => (process.resourceUsage().maxRSS * 1024) / 1e6;

/** Without these, V8 lets garbage pile up in proportion to the machine's memory. */
export const SMALL_HEAP = ["--max-old-space-size=160", "--max-semi-space-size=16"];
