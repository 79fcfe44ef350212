import { refresh } from "../api/cache";
import { tell } from "../ui/toasts.svelte";

/** Waits for a change of settings, shows its effect, and says so. */
export async function saved<T>(call: Promise<T>, message = "Saved."): Promise<T> {
  const reply = await call;
  await refresh("settings");
  // Goals, retention and indexes all bear on reports, which are read again when next shown.
  void Promise.all([refresh("traffic"), refresh("studies"), refresh("stacks")]);
  tell(message);
  return reply;
}
