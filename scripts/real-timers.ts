// The build puts these in place of the globals, in Duly and in what it inlines. A user's test may
// fake the globals, as `vi.useFakeTimers()` does, which would stop every loop.
export { performance } from "node:perf_hooks";
export {
  clearImmediate,
  clearInterval,
  clearTimeout,
  setImmediate,
  setInterval,
  setTimeout,
} from "node:timers";
