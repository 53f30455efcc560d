import ts from "typescript";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";

test("the types refuse a forgotten Held, a missing argument and a wrong enum value", () => {
  const program = ts.createProgram([packageFile("test/client/usage.ts")], {
    strict: true,
    exactOptionalPropertyTypes: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    types: [],
  });
  const usage = program.getSourceFile(packageFile("test/client/usage.ts"));
  expect(usage.text).toContain("@ts-expect-error");
  const errors = ts.getPreEmitDiagnostics(program, usage);
  expect(errors.map((error) => ts.flattenDiagnosticMessageText(error.messageText, "\n"))).toEqual(
    [],
  );
});
