import { untrack } from "svelte";
import { api, bodyOf } from "./client";
import { Failure } from "./failure";
import type { Schema } from "./types";

/** The live socket needs PostgreSQL to open, so it cannot bring this news. */
const POLL_MILLIS = 2_000;

let outages = $state.raw<Schema["StoreOutage"][]>([]);

export const stores = {
  get outages() {
    return outages;
  },
};

/** The outage that made a request fail, for as long as it lasts. */
export function outageBehind(error: unknown): Schema["StoreOutage"] | undefined {
  return error instanceof Failure && error.status === 503
    ? outages.find(({ store }) => error.message.startsWith(store))
    : undefined;
}

/** Keeps the outages current, until the function that it gives is called. */
export function watchStores(onStoreBack: () => void): () => void {
  let recovering = false;

  async function poll() {
    const before = outages;
    outages = await bodyOf(
      api.GET("/health/outages", { signal: AbortSignal.timeout(POLL_MILLIS) }),
    );
    if (before.some(({ store }) => !outages.some((each) => each.store === store))) {
      recovering = true;
      onStoreBack();
    } else if (recovering && outages.length === 0) {
      // A store that was restarted answers some time before it can read all of its data.
      await api.GET("/health/ready");
      recovering = false;
      onStoreBack();
    }
  }

  // If the server itself cannot be reached, the page's own reads say so.
  const pollIfShown = () => void (document.hidden || poll().catch(() => {}));
  untrack(pollIfShown);
  const timer = setInterval(pollIfShown, POLL_MILLIS);
  return () => clearInterval(timer);
}
