// `duly/testing`: Duly inside a user's own tests. It imports no test runner, so it suits any.
export {
  type AdvanceOptions,
  createTestDuly,
  type TestContext,
  type TestDuly,
} from "./test-duly.js";
export type { Run } from "./runs.js";
export {
  checkRetention,
  type RetentionMatchers,
  retentionMatchers,
  type RetentionOptions,
  type RetentionResult,
} from "./retention.js";
