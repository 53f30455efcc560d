export { plural as count } from "../../base/words.js";
