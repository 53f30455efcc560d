import { builder } from "./builder.js";
import "./scalars.js";
import "./access.js";

export const schema = builder.toSchema();
