import { packageFile } from "../../src/base/package-files.js";

export const RELEASES = packageFile("test/fixtures/releases");
export const FIXTURE_SCHEMA = "duly_fixture";
export const FIXTURE_TASKS = packageFile("test/fixtures/tasks");
export const FIXTURE_END = "2026-01-01T01:05:00.000Z";
