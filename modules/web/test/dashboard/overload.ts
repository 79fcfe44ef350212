import assert from "node:assert/strict";
import { test } from "node:test";
import { error, projectWith } from "./data.ts";
import { open } from "./tab.ts";

test("a list waits out an overload without showing an error", async () => {
  const tab = await open(await projectWith([error("Fault")]), "settings");
  const refusal = {
    status: 429,
    headers: { "Content-Type": "application/problem+json", "Retry-After": "0" },
    body: JSON.stringify({ code: "overloaded", title: "Try again shortly." }),
  };
  await tab.page.route("**/stacks?*", (route) => route.fulfill(refusal), { times: 3 });

  await tab.link("Manage stacks").click();

  await tab.showsTitles(["Fault"]);
  assert.equal(await tab.page.getByRole("alert").count(), 0);
});
