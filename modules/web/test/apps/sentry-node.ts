import * as Sentry from "@sentry/node";
import { attempt, ownerOf, priceOf } from "./shop.ts";

Sentry.init({ dsn: process.env.DSN, release: "1.0.0", environment: "staging" });
Sentry.setUser({ id: 42 });
Sentry.setTag("plan", "pro");
Sentry.setExtra("password", "hunter2");
Sentry.addBreadcrumb({ message: "Opened the cart" });

if (process.argv[2] === "crash") {
  setTimeout(function checkOut() {
    throw new Error("Payment failed", { cause: new RangeError("No such card") });
  });
} else {
  ["{", "nonsense"].forEach((order) => attempt(() => priceOf(order), Sentry.captureException));
  attempt(() => ownerOf("{"), Sentry.captureException);
  [1, 22].forEach((order) => Sentry.captureMessage(`Order ${order} is late`));
  Sentry.captureException(new Error("x".repeat(2_000_000)), { fingerprint: ["huge"] });
  await Sentry.flush();
}
