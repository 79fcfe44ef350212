import type { components } from "../../../target/api";

export type { paths } from "../../../target/api";
export type Schema = components["schemas"];
