// Runs each line of its input as a statement in ClickHouse, and prints each answer as a line of JSON.
import { createInterface } from "node:readline";
import { Session } from "chdb";

const session = new Session(process.argv[2]);
for await (const statement of createInterface({ input: process.stdin })) {
  console.log(session.query(statement, "JSON").replaceAll("\n", "") || "{}");
}
session.close();
