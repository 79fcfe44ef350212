import { identify } from "../accounts/viewer.svelte";
import { refresh } from "../api/cache";
import { serverUrl } from "../api/client";
import type { Schema } from "../api/types";
import { showStatuses } from "../stacks/statuses.svelte";
import { catchUp, refreshSoon } from "./refreshes";

/** The server pings every 25 seconds. */
const SILENCE_MILLIS = 60_000;
const FIRST_RETRY_MILLIS = 500;
const LONGEST_RETRY_MILLIS = 15_000;
const ACCESS_CHANGED = 4403;

/** Pages wait this long for the first socket, since what they read before it must be read again. */
const FIRST_WAIT_MILLIS = 3_000;

export const live = $state({ connected: false, awaited: true });

/** Follows the changes in the viewer's projects, until the function that it gives is called. */
export function listen(): () => void {
  let socket: WebSocket;
  let timer: ReturnType<typeof setTimeout>;
  let retryMillis = FIRST_RETRY_MILLIS;

  function connect() {
    socket = new WebSocket(`${serverUrl.replace(/^http/, "ws")}/api/v2/live`);
    socket.onmessage = ({ data }) => {
      retryMillis = FIRST_RETRY_MILLIS;
      after(SILENCE_MILLIS, reconnect);
      receive(JSON.parse(data));
    };
    socket.onclose = ({ code }) => {
      if (code === ACCESS_CHANGED) void Promise.allSettled([identify(), refresh("settings")]);
      reconnect();
    };
    after(SILENCE_MILLIS, reconnect);
  }

  function reconnect() {
    live.awaited = false;
    disconnect();
    // The jitter keeps every open page from returning at once after a restart.
    after(retryMillis * (0.5 + Math.random()), connect);
    retryMillis = Math.min(retryMillis * 2, LONGEST_RETRY_MILLIS);
  }

  function disconnect() {
    socket.onmessage = socket.onclose = null;
    socket.close();
    clearTimeout(timer);
    live.connected = false;
  }

  function after(millis: number, action: () => void) {
    clearTimeout(timer);
    timer = setTimeout(action, millis);
  }

  live.awaited = true;
  setTimeout(() => (live.awaited = false), FIRST_WAIT_MILLIS);
  connect();
  return disconnect;
}

function receive(message: Schema["LiveMessage"]): void {
  if (message.type === "ready") {
    live.connected = true;
    live.awaited = false;
    catchUp();
  } else if (message.type === "changes") {
    showStatuses(message.stacks);
    if (message.stacks.length > 0 || message.more_stacks) refreshSoon("stacks", message.project_id);
    if (message.analytics) refreshSoon("traffic", message.project_id);
  }
}
