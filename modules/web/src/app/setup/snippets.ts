import { serverUrl } from "../api/client";

export interface Snippet {
  label: string;
  about: string;
  code: string;
}

/** The ways to send data, by their name in the address. */
export function snippetsFor(key: string, dsn: string): Record<string, Snippet> {
  return {
    sentry: {
      label: "Sentry",
      about: "Any official Sentry SDK works. Only the DSN changes.",
      code: `import * as Sentry from "@sentry/browser";

Sentry.init({ dsn: "${dsn}", release: "1.0.0" });
Sentry.captureException(new Error("Hello, Stackroll"));`,
    },
    exceptionless: {
      label: "Exceptionless",
      about: "Give an Exceptionless client this server and the project's key.",
      code: `import { Exceptionless } from "@exceptionless/browser";

await Exceptionless.startup((config) => {
  config.serverUrl = "${serverUrl}";
  config.apiKey = "${key}";
});
await Exceptionless.submitException(new Error("Hello, Stackroll"));`,
    },
    tracker: {
      label: "Tracker",
      about:
        "Paste this into <head>. It counts page views and uncaught errors, with no cookie. On localhost it needs data-allow-localhost too.",
      code: `<script src="${serverUrl}/script.js" data-key="${key}" data-release="1.0.0"></script>`,
    },
    curl: {
      label: "curl",
      about: "Anything that can post JSON can send an error.",
      code: `curl ${serverUrl}/api/v2/events -H 'Authorization: Bearer ${key}' \\
  -d '{"type":"error","message":"Hello, Stackroll"}'`,
    },
  };
}
