import "./collection.js";
import "./filter.js";
import "./live-run.js";
import "./record-changes.js";
import "./selection.js";
import "./snapshot.js";
