import assert from "node:assert/strict";
import { test } from "node:test";
import { url } from "../server.ts";
import { newTab, PASSWORD } from "./tab.ts";

const setupLink = `${url}/welcome#${process.env.STACKROLL_SETUP_SECRET}`;

test("the first run leads from the printed link to the first event", async () => {
  const tab = await newTab();
  const { page } = tab;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await tab.visit("");
  await page.getByRole("heading", { name: "There is no account yet" }).waitFor();

  await page.goto(setupLink);
  await page.getByLabel("Email").fill("first@example.com");
  await page.getByLabel("New password").fill(PASSWORD);
  await tab.button("Create account").click();
  await page.getByRole("heading", { name: "New project" }).waitFor();
  await page.getByLabel("Name").fill("Shop");
  await page.getByLabel("Time zone").fill("Europe/Berlin");
  await tab.button("Create project").click();

  await page.getByText("Waiting for the first event").waitFor();
  await tab.shows(page.getByLabel("Ways to send").getByRole("link"), [
    "Sentry",
    "Exceptionless",
    "Tracker",
    "curl",
  ]);
  await tab.link("curl").click();
  await tab.button("Copy the snippet").click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const [, target, Authorization, body] =
    /^curl (\S+) -H 'Authorization: (.+)' \\\s+-d '(.+)'$/.exec(copied);
  assert.equal(target, `${url}/api/v2/events`);
  await fetch(target, { method: "POST", headers: { Authorization }, body });

  // With no flush and no reload.
  await tab.link("Hello, Stackroll").click();
  await page.getByRole("heading", { level: 1, name: "Hello, Stackroll" }).waitFor();

  const [cookie] = await page.context().cookies();
  assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, "Lax"]);
});

test("the link works only once, and a sign-in opens the page that was asked for", async () => {
  const tab = await newTab();
  const { page } = tab;
  await page.goto(setupLink);
  await page.getByRole("heading", { name: "This link does not work" }).waitFor();

  await tab.visit("settings/tokens");
  await page.getByLabel("Email").fill("First@Example.com");
  await page.getByLabel("Password").fill("not the password");
  await tab.button("Sign in").click();
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Password").fill(PASSWORD);
  await tab.button("Sign in").click();
  await page.getByRole("heading", { name: "Tokens" }).waitFor();

  await tab.button("Sign out").click();
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  assert.equal((await page.request.get(`${url}/api/v2/projects`)).status(), 401);
});
