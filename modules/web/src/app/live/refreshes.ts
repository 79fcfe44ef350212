import { cache, type Topic } from "../api/cache";
import { paced } from "./pace";

/** The least time between two refreshes of a page. Reports cost more, and change less. */
const PAUSE_MILLIS = { stacks: 3_000, traffic: 10_000 } satisfies Partial<Record<Topic, number>>;

const askers = new Map<string, () => void>();

/** Asks for a project's results to be read again soon. Only those on screen cost a request. */
export function refreshSoon(topic: keyof typeof PAUSE_MILLIS, projectId: string): void {
  const queryKey = [topic, projectId];
  const ask: () => void =
    askers.get(queryKey.join()) ??
    paced(() => {
      // A read that is under way may have missed the change, so another follows it.
      if (cache.isFetching({ queryKey })) ask();
      // A hidden tab reads what is stale when it is shown again.
      const refetchType = document.hidden ? "none" : "active";
      return cache.invalidateQueries({ queryKey, refetchType }, { cancelRefetch: false });
    }, PAUSE_MILLIS[topic]);
  askers.set(queryKey.join(), ask);
  ask();
}

/** After a time without pushes, anything may have changed. */
export function catchUp(): void {
  for (const { queryKey } of cache.getQueryCache().getAll()) {
    const [topic, projectId] = queryKey;
    if ((topic === "stacks" || topic === "traffic") && typeof projectId === "string") {
      refreshSoon(topic, projectId);
    }
  }
}
