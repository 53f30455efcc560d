// An `import` of this module reads all its exports, and one of them loads the whole of Node's fetch.
export const { createServer, STATUS_CODES } = process.getBuiltinModule("node:http");
