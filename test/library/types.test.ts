import ts from "typescript";
import { expect, test } from "vitest";
import { packageFile } from "../../src/base/package-files.js";

test("each mistake in usage.ts fails to compile with a message that names it, and nothing else does", () => {
  const file = packageFile("test/library/usage.ts");
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
  });
  const usage = program.getSourceFile(file);
  const errors = program.getSemanticDiagnostics(usage).map(({ start, messageText }) => ({
    line: usage.getLineAndCharacterOfPosition(start).line,
    message: ts.flattenDiagnosticMessageText(messageText, "\n"),
  }));
  const expected = usage.text.split("\n").flatMap((text, index) => {
    const part = /^ *\/\/ Refused: (.*)/.exec(text)?.[1];
    return part ? { line: index + 1, message: expect.stringContaining(part) } : [];
  });
  expect(expected.length).toBeGreaterThan(10);
  expect(errors).toEqual(expected);
  expect(errors.filter(({ message }) => message.length > 900)).toEqual([]);
});
