import type { Store } from "../lib/store.js";
import { loadSubject } from "../subjects/load.js";
import type { SubjectChoice } from "../subjects/subject.js";

/** Returns as soon as the subject is ready, and leaves it running. */
export default async function run(options: SubjectChoice & { store: Store }) {
  const subject = await loadSubject(options);
  await subject.serve(options.store, () => {}, "plain");
}
