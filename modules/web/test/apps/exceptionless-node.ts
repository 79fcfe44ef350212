import { Exceptionless } from "@exceptionless/node";
import { attempt, ownerOf, priceOf } from "./shop.ts";

const server = process.env.STACKROLL_URL;
await Exceptionless.startup((config) => {
  config.apiKey = process.env.KEY;
  config.serverUrl = config.configServerUrl = config.heartbeatServerUrl = server;
  config.setUserIdentity("ann");
  config.useSessions(false);
});
const { submissionClient } = Exceptionless.config.services;
Exceptionless.config.applyServerSettings((await submissionClient.getSettings(0)).data);

const submit = (error) => Exceptionless.submitException(error);
for (const order of ["{", "nonsense"]) await attempt(() => priceOf(order), submit);
await attempt(
  () => ownerOf("{"),
  (error) => Exceptionless.createException(error).setReferenceId("order-12345").submit(),
);
await Exceptionless.submitLog("cart", "Muted by the project's settings", "info");
await Exceptionless.submitLog("cart", "Out of stock", "error");
// The event still waits in the client's queue.
await Exceptionless.updateUserEmailAndDescription("order-12345", "ann@shop.example", "It froze");
await Exceptionless.processQueue();
await submissionClient.submitHeartbeat("ann", true);
process.exit();
