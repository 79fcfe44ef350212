import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Schema } from "../api/types";

let signIn = $state.raw<Schema["SignIn"]>();

/** Who is looking. */
export const viewer = {
  get known() {
    return signIn !== undefined;
  },
  get account() {
    return signIn?.account;
  },
  get setupNeeded() {
    return signIn?.setup_needed ?? false;
  },
};

export function become(next: Schema["SignIn"]): void {
  // One person's results are never shown to the next.
  if (next.account?.id !== signIn?.account?.id) cache.clear();
  signIn = next;
}

export async function identify(): Promise<void> {
  become(await bodyOf(api.GET("/api/v2/auth/me")));
}

export async function signOut(): Promise<void> {
  await api.POST("/api/v2/auth/sign-out");
  await identify();
}

api.use({
  onRequest({ request }) {
    if (signIn?.csrf_token) request.headers.set("X-CSRF-Token", signIn.csrf_token);
  },
  onResponse({ response }) {
    // The sign-in may have ended, or been replaced in another tab. The request reports its own failure.
    if (viewer.account && [401, 403].includes(response.status)) identify().catch(() => {});
  },
});
