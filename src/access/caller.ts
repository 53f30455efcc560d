export type Access = "FULL" | "READ_ONLY";

/** Who asks for an operation. Each feature's entry takes one, and decides there what it may do. */
export interface Caller {
  readonly access: Access;
}

/** The host program, or a command that opens the database itself. */
export const TRUSTED: Caller = { access: "FULL" };
