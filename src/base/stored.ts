/** Whether stored JSON has no other fields in use. A null says nothing, so it is no obstacle. */
export function usesOnly(fields: readonly string[], stored: object | null | undefined): boolean {
  return Object.entries(stored ?? {}).every(
    ([name, value]) => value === null || fields.includes(name),
  );
}
