// The server generates its API description from Java records, so the types come from a running one.
import { mkdirSync, writeFileSync } from "node:fs";
import toTypes, { astToString } from "openapi-typescript";

const server = process.env.STACKROLL_URL ?? "http://127.0.0.1:5200";
const types = await toTypes(new URL("/api/v2/openapi.json", server), {
  defaultNonNullable: false,
  emptyObjectsUnknown: true,
});

mkdirSync("target", { recursive: true });
writeFileSync("target/api.d.ts", astToString(types));
