import type { Subject, SubjectChoice } from "./subject.js";

/** Loads one subject's code and none of the others'. */
export async function loadSubject({ subject, root }: SubjectChoice): Promise<Subject> {
  if (subject === "duly") return (await import("./duly.js")).dulySubject(root);
  if (subject === "pg-boss") return (await import("./pg-boss.js")).default;
  if (subject === "graphile") return (await import("./graphile.js")).default;
  return (await import("./dbos.js")).default;
}
