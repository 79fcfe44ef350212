import { SvelteMap } from "svelte/reactivity";
import { cache, refresh } from "../api/cache";
import { reasonOf } from "../api/failure";
import type { Linked } from "../api/reads";
import type { Schema } from "../api/types";
import { counted } from "../format/numbers";
import { tell, warn } from "../ui/toasts.svelte";
import type { Listed } from "./selection";

/** How much of a title a message repeats. */
const NAMED_LENGTH = 80;

export interface Triaged {
  id: string;
  status: Schema["StackStatus"];
}

/** The changes that are shown already, and that the server has yet to confirm. */
const pending = new SvelteMap<string, { status: Triaged["status"] }>();

/** Changes go one at a time, so that the last one made is the last one stored. */
let lastSent: Promise<unknown> = Promise.resolve();

let lastChanged: string[] = [];

export function wasChangedHere(id: string): boolean {
  return lastChanged.includes(id);
}

export function statusOf(stack: Triaged): Triaged["status"] {
  return pending.get(stack.id)?.status ?? stack.status;
}

/** Puts stored statuses into every cached stack and list, with no request. */
export function showStatuses(changed: Triaged[]): void {
  const statuses = Object.fromEntries(changed.map(({ id, status }) => [id, status]));
  const isStale = (row?: Triaged) => row && (statuses[row.id] ?? row.status) !== row.status;
  const mended = (row: Triaged) => ({ ...row, status: statuses[row.id] ?? row.status });
  cache.setQueriesData<Partial<Linked<Triaged | Triaged[]>>>({ queryKey: ["stacks"] }, (reply) =>
    reply?.body && [reply.body].flat().some(isStale)
      ? { ...reply, body: Array.isArray(reply.body) ? reply.body.map(mended) : mended(reply.body) }
      : undefined,
  );
}

/** Shows a status at once, and takes it back with the reason if it is refused. Gives whether it held. */
export async function changeStatus(
  stacks: Listed[],
  status: Triaged["status"],
  send: () => Promise<Schema["Changed"]>,
): Promise<boolean> {
  const ids = (lastChanged = stacks.map(({ id }) => id));
  const named = (some: string[]) =>
    some.length === 1
      ? `“${stacks.find(({ id }) => id === some[0])?.title.slice(0, NAMED_LENGTH)}”`
      : counted(some.length, "stack");
  const change = { status };
  ids.forEach((id) => pending.set(id, change));
  const sent = (lastSent = lastSent.then(send, send));
  try {
    const found = (await sent).ids;
    // A read from before the change would put the old status back.
    await cache.cancelQueries({ queryKey: ["stacks"] });
    showStatuses(found.map((id) => ({ id, status })));
    tell(`${named(found)} ${status === "open" ? "reopened" : status}.`);
    if (found.length < ids.length)
      warn(`${counted(ids.length - found.length, "stack")} had been deleted.`);
    return true;
  } catch (error) {
    warn(`${named(ids)} could not be marked as ${status}. ${reasonOf(error)}`);
    return false;
  } finally {
    ids.filter((id) => pending.get(id) === change).forEach((id) => pending.delete(id));
    // Also after a failure, since a change whose answer was lost may have been stored.
    void refresh("stacks");
  }
}
