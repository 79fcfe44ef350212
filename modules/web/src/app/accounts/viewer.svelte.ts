import { cache } from "../api/cache";
import { api, bodyOf } from "../api/client";
import type { Schema } from "../api/types";

const PROJECTS = "/api/v2/projects";

let signIn = $state.raw<Schema["SignIn"]>();

/** Who is looking. */
export const viewer = {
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
  onResponse({ response, schemaPath }) {
    // The request reports its own failure. These find out whether the viewer's access has changed.
    if (viewer.account && [401, 403].includes(response.status)) identify().catch(() => {});
    if ([403, 404].includes(response.status) && schemaPath !== PROJECTS) {
      void cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey.includes(PROJECTS) });
    }
  },
});
