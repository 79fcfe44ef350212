// Writes the API's types from the parts that the server joins into /api/v2/openapi.json.
import merge from "deepmerge";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import toTypes, { astToString, type OpenAPI3 } from "openapi-typescript";
import { parse } from "yaml";

const folder = "../http/src/main/resources/dev/stackroll/http/openapi";
const parts = readdirSync(folder).map((name) =>
  parse(readFileSync(`${folder}/${name}`, "utf8"), { merge: true }),
);
const types = await toTypes(merge.all(parts) as OpenAPI3, {
  defaultNonNullable: false,
  emptyObjectsUnknown: true,
});

mkdirSync("target", { recursive: true });
writeFileSync("target/api.d.ts", astToString(types));
