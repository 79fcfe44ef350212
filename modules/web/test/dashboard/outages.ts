import { test } from "node:test";
import { newProject } from "../server.ts";
import { tabOf } from "./tab.ts";

/** Answers the tab as the server does while a store is down, until the result is called. */
async function beginOutage(page, store: string, failingPaths: string) {
  const message = `${store} does not answer. Events are safe.`;
  await page.route("**/health/outages", (route) => route.fulfill({ json: [{ store, message }] }));
  await page.route(failingPaths, (route) =>
    route.fulfill({
      status: 503,
      contentType: "application/problem+json",
      body: JSON.stringify({ title: message, code: "storage_failure" }),
    }),
  );
  return () => page.unrouteAll({ behavior: "wait" });
}

for (const [store, failingPaths] of [
  ["Elasticsearch", "**/stack-rollups**"],
  ["PostgreSQL", "**/api/v2/**"],
]) {
  test(`a viewer is told that ${store} does not answer, and the page recovers by itself`, async () => {
    const project = await newProject();
    await project.call("events", "POST", [{ type: "error", message: "Boom" }]);
    await project.stacks();
    const tab = await tabOf("viewer", project);
    const endOutage = await beginOutage(tab.page, store, failingPaths);

    await tab.visit(`projects/${project.id}/stacks`);
    await tab.page.getByText(new RegExp(`^${store} does not answer.*catch up by itself`)).waitFor();

    await endOutage();
    await tab.showsTitles(["Boom"]);
    await tab.shows(tab.page.getByRole("alert"), []);
  });
}
