// Leaks on purpose, for `duly check` to find: every run adds a page, and nothing removes one.
const renderedPages = new Map();

export default function leakyCache() {
  renderedPages.set(renderedPages.size, Buffer.alloc(1024));
  return { cached: renderedPages.size };
}
