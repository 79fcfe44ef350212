import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { api, newProject, url } from "../server.ts";
import { error, projectWith, send } from "./data.ts";
import { adminTab, open } from "./tab.ts";

const rowOf = (tab, text: string) => tab.page.getByRole("listitem").filter({ hasText: text });
const warnsOf = (tab, kind: string, name: string) =>
  tab.shows(tab.page.getByRole("alert"), [`Another ${kind} is already called “${name}”.`]);

test("a project in UTC is offered the browser's zone on any page, until its first event", async () => {
  const [accepting, sending] = [await newProject(), await newProject()];
  const tab = await adminTab({ timezoneId: "Asia/Tokyo" });
  const offer = tab.button("Use Asia/Tokyo");
  await tab.visit(`projects/${accepting.id}/settings/keys`);
  await offer.click();
  await offer.waitFor({ state: "detached" });
  assert.equal((await accepting.call("analytics/rules")).time_zone, "Asia/Tokyo");

  await tab.visit(`projects/${sending.id}`);
  await offer.waitFor();
  await send(sending, [error("Oops")]);
  await offer.waitFor({ state: "detached" });
  await tab.visit(`projects/${sending.id}/settings`);
  await tab.page.getByText("It is fixed, because the project has events.").waitFor();
});

test("a failing webhook says why in its list, and its secret goes when it does", async (t) => {
  let status = 500;
  const target = createServer((_, response) => response.writeHead(status).end());
  await once(target.listen(0, "127.0.0.1"), "listening");
  t.after(() => target.close().closeAllConnections());
  const tab = await open(await newProject(), "settings/alerts");
  const webhooks = tab.page.getByRole("region", { name: "Webhooks" });
  const secret = tab.page.locator("[data-name=secret]");
  await tab.button("Add a webhook").click();
  await tab.answer({ Name: "On call", URL: `http://127.0.0.1:${target.address().port}/` }, "Add");
  await webhooks.getByText("This URL has not been tried yet.").waitFor();

  await tab.button("Test").click();
  await tab.shows(webhooks.locator(".badge"), ["failing"]);
  await webhooks.getByText("The target answered with status 500.").waitFor();
  status = 204;
  await tab.button("Test").click();
  await tab.shows(webhooks.locator(".badge"), ["working"]);

  await secret.waitFor();
  await tab.button("Delete").click();
  await tab.answer({}, "Delete");
  await secret.waitFor({ state: "detached" });
});

test("an account's name can be cleared, and its link goes when the account does", async () => {
  const tab = await adminTab();
  const row = rowOf(tab, "nameless@example.com");
  const link = tab.page.locator("[data-name=link]");
  await tab.visit("settings/people");
  await tab.button("Invite a person").click();
  await tab.answer({ Email: "nameless@example.com", Name: "Ann Lee" }, "Invite");

  await row.getByRole("button", { name: "Edit" }).click();
  await tab.answer({ Name: "" }, "Save");
  await tab.shows(row.locator(".title"), ["nameless"]);

  await link.waitFor();
  await row.getByRole("button", { name: "Delete" }).click();
  await tab.answer({}, "Delete");
  await link.waitFor({ state: "detached" });
});

test("one's own cleared name is gone from one's account too", async () => {
  const tab = await adminTab();
  const { account } = await (await tab.page.request.get(`${url}/api/v2/auth/me`)).json();
  await api(`accounts/${account.id}`, "PATCH", { name: "Ann Lee" });
  await tab.visit("settings/people");
  await rowOf(tab, account.email).getByRole("button", { name: "Edit" }).click();
  await tab.answer({ Name: "" }, "Save");

  await tab.link("Account and server").click();
  await tab.page
    .getByRole("region", { name: "Your account" })
    .getByText(account.email.split("@")[0], { exact: true })
    .waitFor();
});

test("an index is chosen in words, and may have one's own dimension and events", async () => {
  const project = await newProject();
  const tab = await open(project, "settings/indexes");
  const choose = (name: string, label: string) =>
    tab.page.getByLabel(name, { exact: true }).selectOption({ label });
  await tab.button("Add an index").click();
  await choose("Filtered by", "UTM source");
  await choose("Then by", "One of your own…");
  await choose("Events", "Your own events…");
  await tab.answer(
    { "Name of the dimension": "plan", "Names of the events": "signup, purchase" },
    "Add",
  );

  const [index] = await project.call("analytics/indexes");
  assert.deepEqual(
    [index.dimension, index.group_by, index.events],
    ["utm_source", ["country", "dimensions.plan"], ["purchase", "signup"]],
  );
  await tab.page.getByText("country, “plan” for one UTM source").waitFor();
});

test("a name that another project has is saved only once that is agreed", async () => {
  await api("projects", "POST", { name: "Warehouse" });
  const project = await newProject();
  const tab = await open(project, "settings");
  await tab.page.getByLabel("Name").fill(" wareHOUSE ");
  await warnsOf(tab, "project", "Warehouse");
  await tab.button("Save name").click();
  assert.equal((await api(`projects/${project.id}`)).name, "Shop");

  await tab.page.getByLabel("Use it anyway").check();
  await tab.button("Save name").click();
  await tab.page.getByRole("heading", { name: "Settings of wareHOUSE" }).waitFor();
});

test("a view is warned of another's name, but not of its own", async () => {
  const tab = await open(await projectWith([error("Oops")]), "stacks");
  const name = tab.page.getByRole("dialog").getByLabel("Name");
  await tab.button("Rename").click();
  await name.fill("recent");
  await warnsOf(tab, "view", "Recent");
  await tab.answer({ Name: "most frequent" }, "Save");

  await tab.button("Save view").click();
  await name.fill("Most Frequent");
  await warnsOf(tab, "view", "most frequent");
});

test("a refusal names a field as the form does", async () => {
  const tab = await open(await newProject(), "settings/alerts");
  const alert = tab.page.getByRole("alert");
  await tab.button("Add a webhook").click();
  await tab.page.getByLabel("Name").fill(" ");
  await tab.page.getByLabel("URL", { exact: true }).fill("http://127.0.0.1/");
  await tab.button("Add").click();
  await tab.shows(alert, ["“Name” must be text of 1 to 200 characters."]);

  await tab.page.getByLabel("New stacks").uncheck();
  await tab.page.getByLabel("Regressions").uncheck();
  await tab.button("Add").click();
  await tab.shows(alert, ["Choose new stacks, regressions or both."]);
});
