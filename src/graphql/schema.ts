import { builder } from "./builder.js";
import { holdLongLists } from "./long-lists.js";
import "./scalars.js";
import "./access.js";
import "./warning.js";
import "./time/cadence.js";
import "./time/window.js";
import "./scheduler/catch-up.js";
import "./scheduler/changes.js";
import "./scheduler/clock.js";
import "./scheduler/event.js";
import "./scheduler/operator.js";
import "./scheduler/resumption.js";
import "./scheduler/schedule.js";
import "./scheduler/trigger.js";
import "./filters/fields.js";
import "./retention/report.js";

export const schema = holdLongLists(builder.toSchema());
