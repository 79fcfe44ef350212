import { QueryClient } from "@tanstack/svelte-query";
import { isOverload, mayPass } from "./failure";
import { outageBehind } from "./outages.svelte";

/**
 * What makes a result stale. Pushed changes refresh `stacks` and `traffic`. `studies` read too many
 * raw events to follow them, and `settings` change by the viewer's own hand.
 */
export type Topic = "stacks" | "traffic" | "studies" | "settings";

/** Keys begin with the topic and the project's id. */
export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      // A range such as "24h" moves on even when nothing is pushed.
      staleTime: 60_000,
      gcTime: 15 * 60_000,
      retry: (failures, error) =>
        failures < (isOverload(error) ? 3 : 1) && mayPass(error) && !outageBehind(error),
      retryDelay: (_, error) => 1000 * (isOverload(error) ? error.retryAfterSeconds : 1),
      // The server may be on this machine, whatever the browser thinks of the network.
      networkMode: "always",
    },
  },
});

export function refresh(topic: Topic): Promise<void> {
  return cache.invalidateQueries({ queryKey: [topic] });
}
