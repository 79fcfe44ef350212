import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { newProject, url } from "../server.ts";
import { error, send, shop } from "./data.ts";
import { newTab, open, PASSWORD } from "./tab.ts";

async function statusWith(secret: string, path: string, method = "GET") {
  const headers = { Authorization: `Bearer ${secret}` };
  return (
    await fetch(`${url}/api/v2/${path}`, {
      method,
      headers,
      body: method === "GET" ? null : "Hello",
    })
  ).status;
}

test("a project is renamed, given a new key and a retention, and deleted", async () => {
  const project = await newProject();
  const tab = await open(project, "settings");
  await tab.page.getByLabel("Name").fill("Renamed");
  await tab.button("Save name").click();
  await tab.page.getByRole("heading", { name: "Settings of Renamed" }).waitFor();

  await tab.link("Keys").click();
  await tab.button("Replace").first().click();
  await tab.answer({}, "Replace");
  const key = await tab.page.locator("[data-name='public key']").innerText();
  assert.deepEqual(
    [await statusWith(project.key, "events", "POST"), await statusWith(key, "events", "POST")],
    [401, 202],
  );

  await tab.link("Retention").click();
  await tab.page.getByLabel("Errors and logs").fill("30");
  await tab.page.getByLabel("Rollups by hour").fill("");
  await tab.button("Save").click();
  await Promise.all([
    tab.page.waitForResponse("**/rules?dry_run=false"),
    tab.answer({}, "Remove and save"),
  ]);
  assert.deepEqual((await project.call("analytics/rules")).retention_days, {
    stacked_events: 30,
    tracked_events: 762,
    minute_rows: 0,
    hour_rows: null,
    day_rows: null,
  });

  await tab.link("General").click();
  await tab.button("Delete the project").click();
  await tab.answer({ "Type its name to confirm": "Renamed" }, "Delete");
  await tab.page.getByRole("heading", { name: /Stacks|Overview|Send data/, level: 1 }).waitFor();
  assert.equal(await statusWith(key, "events", "POST"), 401);
});

test("a rollup index shows its backfill until it is ready", async () => {
  const tab = await open(await shop(), "settings/indexes");
  // So few events are rebuilt in an instant, so the server's answer is held at a moment on the way.
  await tab.page.getByText("No indexes yet").waitFor();
  await tab.page.route("**/indexes", async (route) => {
    if (route.request().method() !== "GET") return route.continue();
    const [index] = await (await route.fetch()).json();
    await route.fulfill({
      json: [{ ...index, state: "building", backfill: { events_done: 17, events_total: 68 } }],
    });
  });
  await tab.button("Add an index").click();
  await tab.page.getByLabel("Grouped by").selectOption("page");
  await tab.answer({}, "Add");

  await tab.page.getByText("page for one source").waitFor();
  assert.equal(await tab.page.getByRole("progressbar").evaluate((bar) => bar.position), 0.25);
  await tab.page.unrouteAll({ behavior: "wait" });
  await tab.page.getByText("ready", { exact: true }).waitFor();
  assert.equal(await tab.page.getByRole("progressbar").count(), 0);
});

test("a webhook is added and tested, and its log shows what it was sent", async (t) => {
  const received = [];
  const target = createServer(async (request, response) => {
    received.push(await json(request));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(target, "listening");
  t.after(() => target.close().closeAllConnections());
  const project = await newProject();
  const tab = await open(project, "settings/alerts");

  await tab.button("Add a webhook").click();
  await tab.answer({ Name: "On call", URL: `http://127.0.0.1:${target.address().port}/` }, "Add");
  assert.match(await tab.page.locator("[data-name=secret]").innerText(), /^whsec_/);
  await tab.button("Test").click();
  await tab.page.getByText("The test was delivered.").waitFor();
  await send(project, [error("Lamp is broken")]);

  const log = tab.page.getByRole("region", { name: "Deliveries to On call" });
  await tab.shows(log.locator(".badge"), ["delivered", "delivered"]);
  assert.deepEqual(
    received.map(({ type }) => type),
    ["test", "stack_created"],
  );
  await log.getByRole("link", { name: "Lamp is broken" }).click();
  await tab.page.getByRole("heading", { name: "Lamp is broken" }).waitFor();
});

test("a token is shown once, and stops working when it is revoked", async () => {
  const tab = await open(await shop(), "settings");
  await tab.link("Account and server").click();
  await tab.link("Tokens").click();
  await tab.button("Issue a token").click();
  await tab.page.getByLabel("Role").selectOption("admin");
  await tab.answer({ Name: "Deploys" }, "Issue");
  const token = await tab.page.locator("[data-name=token]").innerText();
  assert.equal(await statusWith(token, "admin/pipeline"), 200);

  await tab.button("Revoke").click();
  await tab.answer({}, "Revoke");
  assert.equal(await statusWith(token, "admin/pipeline"), 401);
  await tab.link("Pipeline").click();
  await tab.showsFigure("Dead letters", "0");
});

test("an invited person sets a password, and finds the project that they were added to", async () => {
  const project = await shop();
  const admin = await open(project, "settings");
  await admin.visit("settings/people");
  await admin.button("Invite a person").click();
  await admin.answer({ Email: "invited@example.com" }, "Invite");
  const link = await admin.page.locator("[data-name=link]").innerText();
  await admin.visit(`projects/${project.id}/settings/people`);
  await admin.button("Add a person").click();
  await admin.answer({ Email: "invited@example.com" }, "Add");

  const invited = await newTab();
  await invited.page.goto(link);
  await invited.page.getByLabel("New password").fill(PASSWORD);
  await invited.button("Save and sign in").click();
  await invited.showsTitles(["Lamp is broken"]);
  await invited.page.getByLabel("Select all").waitFor();
});
