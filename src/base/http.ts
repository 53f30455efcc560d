/** An `import` would read every export, and one of them loads Node's whole `fetch`. */
export const http = process.getBuiltinModule("node:http");
