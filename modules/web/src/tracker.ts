// The script behind /script.js. docs/guides/web-tracker.md describes its attributes.

type Dimensions = Record<string, string | number | boolean>;
type Values = Record<string, number>;
type Call = [name: string, dimensions?: Dimensions, values?: Values];

declare global {
  interface Window {
    /** Before this script has loaded, a page's stub may queue calls in `q`. */
    stackroll?: ((...call: Call) => void) & { q?: Call[] };
  }
  interface Document {
    prerendering?: boolean;
  }
}

/** An error in a loop must not flood the server or the visitor's network. */
const MAX_ERRORS_A_PAGE = 10;

/** Together, in any alphabet, these fit in the 64 KiB that a browser lets a beacon hold. */
const MAX_MESSAGE_CHARS = 2000;
const MAX_STACK_CHARS = 12000;
const MAX_URL_CHARS = 2000;

const script = document.currentScript as HTMLScriptElement;
const settings = script.dataset;
const endpoint = new URL(settings.endpoint ?? "api/v2/beacon", new URL(script.src, location.href));
endpoint.searchParams.set("key", settings.key ?? "");

const isOn = (setting: string | undefined, usually: boolean) =>
  setting === undefined ? usually : setting !== "false";
const hashRouting = isOn(settings.hashRouting, false);
const isLocal = /^(localhost|127\.[\d.]+|\[::1\]|)$/.test(location.hostname);
const silent = (isLocal || navigator.webdriver) && !isOn(settings.allowLocalhost, false);

let viewed: string | undefined;
let errors = 0;

/** What waits for the answer to the page's first request. A visit takes its entry from that one. */
let waiting: string[] | undefined;
let anySent = false;

/** A string goes as text/plain, which needs no preflight. */
function post(body: string) {
  return fetch(endpoint, { method: "POST", body, keepalive: true })
    .then((reply) => reply.text()) // Until it is read, Chromium counts the request as under way.
    .catch(() => {});
}

function beacon(body: string) {
  if (!navigator.sendBeacon?.(endpoint, body)) post(body);
}

function release() {
  waiting?.forEach(beacon);
  waiting = undefined;
}

function send(fields: object) {
  if (silent) return;
  const body = JSON.stringify({
    u: location.href.slice(0, MAX_URL_CHARS),
    h: hashRouting,
    release: settings.release,
    environment: settings.environment,
    ...fields,
  });
  if (!anySent) {
    anySent = true;
    waiting = [];
    post(body).then(release);
    addEventListener("pagehide", release);
  } else if (waiting) {
    waiting.push(body);
  } else {
    beacon(body);
  }
}

function track(...[name, dimensions, values]: Call) {
  send({ n: name, r: document.referrer.slice(0, MAX_URL_CHARS), p: dimensions, m: values });
}

function view() {
  const address = location.pathname + location.search + (hashRouting ? location.hash : "");
  if (address !== viewed) {
    viewed = address;
    errors = 0;
    track("pageview");
  }
}

/** Anything can be thrown, and a script of another origin tells only a message. */
function report(thrown: unknown, fallback: string, place?: string) {
  if (errors++ >= MAX_ERRORS_A_PAGE) return;
  const error: Partial<Error> = Object(thrown);
  const message = typeof thrown === "string" ? thrown : (error.message ?? fallback);
  send({
    e: {
      type: error.name,
      message: String(message).slice(0, MAX_MESSAGE_CHARS),
      stack: String(error.stack ?? place ?? "").slice(0, MAX_STACK_CHARS),
    },
  });
}

function followNavigation() {
  for (const method of ["pushState", "replaceState"] as const) {
    const original = history[method];
    history[method] = function (...change) {
      original.apply(this, change);
      view();
    };
  }
  addEventListener("popstate", view);
  addEventListener("hashchange", view);
  addEventListener("pageshow", (shown) => {
    // A page that comes back from the browser's cache runs no script again.
    if (shown.persisted) {
      viewed = undefined;
      view();
    }
  });
}

function followErrors() {
  addEventListener("error", ({ error, message, filename, lineno, colno }) =>
    report(error, message, filename && `at ${filename}:${lineno}:${colno}`),
  );
  addEventListener("unhandledrejection", ({ reason }) => report(reason, "Unhandled rejection"));
}

function start() {
  const queued = window.stackroll?.q ?? [];
  window.stackroll = track;
  view();
  queued.forEach((call) => track(...call));
  if (isOn(settings.trackNavigation, true)) followNavigation();
  if (isOn(settings.trackErrors, true)) followErrors();
}

if (document.prerendering) {
  document.addEventListener("prerenderingchange", start, { once: true });
} else {
  start();
}

export {};
