// The worker runs the jobs and the schedules. Start as many as you need.
import { createDuly } from "duly";
import { app } from "./app.js";

const { DATABASE_URL } = process.env;
if (!DATABASE_URL) throw new Error("Set DATABASE_URL.");

const duly = await createDuly({ ...app, db: DATABASE_URL, keep: "30d" });
process.once("SIGTERM", () => void duly.close());
console.log("Working");
