type Callable = (...args: unknown[]) => unknown;

/** Puts `call` in the place of a method, and hands it the original. */
export function around(
  owner: object,
  name: string,
  call: (original: Callable, args: unknown[], receiver: object) => unknown,
): void {
  const methods = owner as Record<string, Callable>;
  methods[name] = new Proxy(methods[name]!, {
    apply: (original, receiver: object, args) => call(original.bind(receiver), args, receiver),
  });
}
