import assert from "node:assert/strict";
import { test } from "node:test";
import { api, eventually, newProject, url } from "../server.ts";
import { ago, error, HOUR, projectWith, send } from "./data.ts";
import { open } from "./tab.ts";

const DAY = 24 * HOUR;
const retentionOf = async (project) => (await project.call("analytics/rules")).retention_days;
const retain = (project, retention_days) =>
  project.call("analytics/rules", "PATCH", { retention_days });
const refusal = (tab, label: string) =>
  tab.page.getByRole("alert").getByText(`Somebody else changed “${label}”`).waitFor();

/** Returns to the tab after its results have gone stale, which has them read again. */
async function returnLater(tab) {
  await tab.page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 120_000;
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
}

test("saving one retention leaves another that somebody else has raised", async () => {
  const project = await newProject();
  const tab = await open(project, "settings/retention");
  await tab.page.getByLabel("Rollups by hour").fill("500");
  await retain(project, { stacked_events: 365 });
  await tab.button("Save").click();

  await tab.page.getByText("Saved.").waitFor();
  const { stacked_events, hour_rows } = await retentionOf(project);
  assert.deepEqual([stacked_events, hour_rows], [365, 500]);
  assert.equal(await tab.page.getByLabel("Errors and logs").inputValue(), "365");
});

test("a fresh read neither wipes the typing nor lets it overwrite what it has not seen", async () => {
  const project = await newProject();
  const tab = await open(project, "settings/retention");
  const [errors, hours, minutes] = ["Errors and logs", "by hour", "by minute"].map((label) =>
    tab.page.getByLabel(label),
  );
  await errors.fill("100");
  await hours.fill("500");
  await retain(project, { stacked_events: 365, minute_rows: 2 });
  await returnLater(tab);
  await eventually(() => minutes.inputValue(), "2");
  assert.equal(await errors.inputValue(), "100");

  await tab.button("Save").click();
  await refusal(tab, "Errors and logs");
  assert.deepEqual([await errors.inputValue(), await hours.inputValue()], ["365", "500"]);
  assert.equal((await retentionOf(project)).hour_rows, 400);

  await errors.fill("400");
  await tab.button("Save").click();
  await tab.page.getByText("Saved.").waitFor();
  const { stacked_events, hour_rows } = await retentionOf(project);
  assert.deepEqual([stacked_events, hour_rows], [400, 500]);
});

test("a shorter retention says what goes, and is saved only once that is agreed", async () => {
  const project = await projectWith(
    [9, 8, 0].map((days) => error("Oops", { date: ago(days * DAY) })),
  );
  await send(project, [{ name: "signup", visitor: "ann" }], "track");
  const before = await retentionOf(project);
  const tab = await open(project, "settings/retention");
  const dialog = tab.page.getByRole("dialog");
  await tab.page.getByLabel("Errors and logs").fill("5");
  await tab.page.getByLabel("Page views").fill("0");
  await tab.page.getByLabel("Rollups by day").fill("900");

  await tab.button("Save").click();
  await tab.shows(dialog.getByRole("listitem"), [
    "Errors and logs: 2 events older than 5 days",
    "Page views and tracked events: 1 event, and no new ones are kept",
    "Rollups by day and month: all rows older than 900 days",
  ]);
  await tab.answer({}, "Cancel");
  await tab.button("Save").click();
  await dialog.press("Escape");
  await tab.button("Save").waitFor();
  assert.deepEqual(await retentionOf(project), before);

  await tab.button("Save").click();
  await tab.answer({}, "Remove and save");
  await tab.page.getByText("Saved.").waitFor();
  assert.equal((await project.read("events")).length, 1);
});

test("the name and the limits of a project are not saved over somebody else's", async () => {
  const project = await newProject();
  const tab = await open(project, "settings");
  await tab.page.getByLabel("Name").fill("Mine");
  await api(`projects/${project.id}`, "PATCH", { name: "Theirs" });
  await tab.button("Save name").click();
  await refusal(tab, "Name");
  assert.equal(await tab.page.getByLabel("Name").inputValue(), "Theirs");
  await tab.page.getByLabel("Time zone").fill("Asia/Tokyo");
  await tab.button("Save time zone").click();
  await eventually(async () => (await project.call("analytics/rules")).time_zone, "Asia/Tokyo");

  await tab.link("Keys").click();
  await tab.page.getByLabel("Events a minute").fill("100");
  const theirs = { allowed_origins: ["https://shop.example"], server_key_events_per_minute: 7 };
  await project.call("settings/submission", "PUT", theirs);
  await tab.button("Save").click();
  await eventually(() => project.call("settings/submission"), {
    ...theirs,
    key_events_per_minute: 100,
  });
});

test("a webhook's dialog keeps its choices, and shows somebody else's where they clash", async () => {
  const project = await newProject();
  const { id } = await project.call("webhooks", "POST", { name: "On call", url, enabled: false });
  const tab = await open(project, "settings/alerts");
  const dialog = tab.page.getByRole("dialog");
  await tab.button("Edit").click();
  await dialog.getByLabel("Format").selectOption("slack");
  await dialog.getByLabel("Regressions").uncheck();
  await project.call(`webhooks/${id}`, "PATCH", { name: "Theirs", events: ["stack_regressed"] });
  await returnLater(tab);
  await eventually(() => dialog.getByLabel("Name").inputValue(), "Theirs");

  await tab.button("Save").click();
  await refusal(tab, "New stacks” and “Regressions");
  assert.equal(await dialog.getByLabel("New stacks").isChecked(), false);
  assert.equal(await dialog.getByLabel("Regressions").isChecked(), true);
  await tab.answer({}, "Save");
  const [{ name, format, events }] = await project.call("webhooks");
  assert.deepEqual([name, format, events], ["Theirs", "slack", ["stack_regressed"]]);
});

test("no form gives back a role or an admin's rights that somebody else has taken", async () => {
  const project = await newProject();
  const email = "edited@example.com";
  const { id } = await api("accounts", "POST", { email, server_admin: true });
  await project.call("members", "PUT", { email, role: "admin" });
  const tab = await open(project, "settings/people");
  const dialog = tab.page.getByRole("dialog");

  await tab.button("Add a person").click();
  await dialog.getByLabel("Email").fill(email);
  await tab.button("Add").click();
  await dialog.getByText("already has the role admin").waitFor();
  await tab.button("Close").click();

  await tab.button("Change role").click();
  await dialog.getByLabel("Role").selectOption("member");
  await project.call("members", "PUT", { email, role: "viewer" });
  await tab.button("Save").click();
  await refusal(tab, "Role");
  assert.equal(await dialog.getByLabel("Role").inputValue(), "viewer");
  await dialog.getByLabel("Role").selectOption("member");
  await project.call(`members/${id}`, "DELETE");
  await tab.button("Save").click();
  await tab.page.getByText("Somebody else changed or removed what you were editing").waitFor();
  assert.deepEqual(await project.call("members"), []);

  await tab.visit("settings/people");
  await tab.page
    .getByRole("listitem")
    .filter({ hasText: email })
    .getByText("Edit", { exact: true })
    .click();
  await api(`accounts/${id}`, "PATCH", { server_admin: false });
  await tab.answer({ Name: "Edith" }, "Save");
  const { name, server_admin } = (await api("accounts")).find((each) => each.id === id);
  assert.deepEqual([name, server_admin], ["Edith", false]);
});

test("renaming a view leaves the query that somebody else gave it", async () => {
  const project = await projectWith([error("Oops")]);
  const view = { name: "Late", page: "stacks", query: "filter=late" };
  const { id } = await project.call("views", "POST", view);
  const tab = await open(project, "stacks?filter=late");
  await tab.button("Rename").click();
  await project.call(`views/${id}`, "PUT", { ...view, query: "filter=later" });
  await tab.answer({ Name: "Mine" }, "Save");

  const { name, query } = (await project.call("views")).find((each) => each.id === id);
  assert.deepEqual([name, query], ["Mine", "filter=later"]);
});

test("an erasure that matches nobody fails in its dialog", async () => {
  const project = await projectWith([error("Oops", {}, { "@user": { identity: "u-17" } })]);
  const tab = await open(project, "settings");
  const dialog = tab.page.getByRole("dialog");
  await tab.button("Erase a person").click();
  await dialog.getByLabel("Visitor id").fill("u-18");
  await tab.button("Erase").click();
  await dialog.getByRole("alert").getByText("Nobody matched").waitFor();

  const json = { events: 0, matched: false, message: "Nobody matched, says the server." };
  await tab.page.route("**/erase", (route) => route.fulfill({ json }), { times: 1 });
  await tab.button("Erase").click();
  await tab.shows(dialog.getByRole("alert"), [json.message]);
  assert.equal(await tab.page.getByText(/^Erased/).count(), 0);

  await tab.answer({ "Visitor id, user id or email address": "u-17" }, "Erase");
  await tab.page.getByText("Erased 1 event.").waitFor();
});

test("an erasure by address names the ids whose other events stay", async () => {
  const user = { identity: "u-17", data: { email: "jane@corp.example" } };
  const tab = await open(await projectWith([error("Oops", {}, { "@user": user })]), "settings");
  const dialog = tab.page.getByRole("dialog");
  await tab.button("Erase a person").click();
  await dialog.getByLabel("Visitor id").fill(user.data.email);
  await tab.button("Erase").click();

  await tab.page.getByText("Erased 1 event.").waitFor();
  await dialog.getByRole("alert").getByText("u-17").waitFor();
});
