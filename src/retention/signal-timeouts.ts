import { createHook } from "node:async_hooks";

type Timer = NodeJS.Timeout & { _destroyed?: boolean; _onTimeout?: (() => void) | null };

/**
 * Node 24 holds an `AbortSignal.timeout` that went into `AbortSignal.any` until it fires. Between a
 * schedule's runs it would; between a check's, which follow at once, it would read as a leak.
 * Returns the function that fires those made from now on, and says whether there were any.
 */
export function watchSignalTimeouts(): () => boolean {
  const timers: Timer[] = [];
  const capture = createHook({
    init(_id, type, _trigger, resource) {
      if (type === "Timeout") timers.push(resource as Timer);
    },
  });
  const original = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = function timeout(milliseconds) {
    capture.enable();
    try {
      return original(milliseconds);
    } finally {
      capture.disable();
    }
  };
  return () => {
    const pending = timers.filter((timer) => !timer._destroyed);
    timers.length = 0;
    for (const timer of pending) {
      timer._onTimeout?.();
      clearTimeout(timer);
    }
    return pending.length > 0;
  };
}
