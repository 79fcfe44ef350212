import assert from "node:assert/strict";
import { test } from "node:test";
import { shop } from "./data.ts";
import { open } from "./tab.ts";

test("a click on an exit page keeps only the visits that ended there", async () => {
  const tab = await open(await shop(), "analytics?pages=exits");
  await tab.page
    .getByRole("region", { name: "Pages" })
    .getByRole("link", { name: "/lamp" })
    .click();

  await tab.showsFigure("Visits", "20");
  await tab.shows(tab.page.getByLabel("Conditions").getByRole("link"), [
    "Visits that ended on /lamp ✕",
  ]);
});

test("a funnel is saved as it is on screen, though it was not run", async () => {
  const tab = await open(await shop(), "funnel");
  const { page } = tab;
  const counts = page.getByRole("region", { name: "Visitors" }).locator("strong");
  await page.getByLabel("Filter of step 2").fill("page:/cart/");
  await tab.button("Add a step").click();
  await page.getByLabel("Event of step 3").fill("Bought");
  await page.getByRole("combobox", { name: "Filter", exact: true }).fill("source:Google");
  await tab.button("Save view").click();
  await tab.answer({ Name: "To the till" }, "Save");
  await tab.shows(counts, ["30", "15", "3"]);

  await tab.visit(`projects/${(await shop()).id}/funnel`);
  await tab.link("To the till").click();
  await tab.shows(counts, ["30", "15", "3"]);
  assert.equal(await page.getByLabel("Event of step 3").inputValue(), "Bought");
});

test("a funnel with an empty step is not saved", async () => {
  const tab = await open(await shop(), "funnel");
  await tab.page.getByLabel("Event of step 2").fill("");
  await tab.button("Save view").click();
  await tab.page.getByRole("dialog").getByLabel("Name").fill("Broken");
  await tab.button("Save").click();

  await tab.page.getByText("A field on the page is empty").waitFor();
});
