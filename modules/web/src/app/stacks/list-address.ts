import { address } from "../navigation/address.svelte";

export const PAGE_SIZE = 25;

export interface ListDefaults extends Record<string, string> {
  filter: string;
  time: string;
  sort: string;
}

/** The list that the address asks for. */
export function askedList(defaults: ListDefaults) {
  const selection = {
    filter: address.get("filter") ?? defaults.filter,
    time: address.get("time") ?? defaults.time,
  };
  const sort = address.get("sort") ?? defaults.sort;
  const cursor = { before: address.get("before"), after: address.get("after") };
  return {
    ...selection,
    selection,
    sort,
    page: { ...selection, ...cursor, sort, limit: PAGE_SIZE },
  };
}
