/** Whether stored JSON has no other fields in use. A null says nothing, so it is no obstacle. */
export function usesOnly(fields: readonly string[], stored: object | null | undefined): boolean {
  const values = (stored ?? {}) as Record<string, unknown>;
  return Object.keys(values).every((name) => values[name] === null || fields.includes(name));
}
