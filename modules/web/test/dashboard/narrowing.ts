import assert from "node:assert/strict";
import { test } from "node:test";
import { api } from "../server.ts";
import { ago, error, HOUR, idOf, projectOf, projectWith, shop } from "./data.ts";
import { open } from "./tab.ts";

test("the status is a choice beside an empty filter, and links keep their meaning", async () => {
  const project = await projectOf("Apple", "Pear", "Plum");
  await api(`stacks/${await idOf(project, "Plum")}/mark-fixed`, "POST");
  await api("flush", "POST");
  const tab = await open(project, "stacks");
  const box = tab.page.getByRole("combobox", { name: "Filter" });
  const status = tab.page.getByLabel("Status", { exact: true });
  const showsControls = async (...values: string[]) =>
    assert.deepEqual([await status.inputValue(), await box.inputValue()], values);
  const search = async (typed: string) => {
    await box.fill(typed);
    await box.press("Enter");
  };
  await tab.showsTitles(["Apple", "Pear"]);
  await showsControls("hidden:false", "");

  await search("pear OR plum");
  await tab.showsTitles(["Pear"]);
  await status.selectOption("Any status");
  await tab.showsTitles(["Pear", "Plum"]);
  await showsControls("", "pear OR plum");

  await tab.link("Most frequent").click();
  await search("status:fixed");
  await tab.showsTitles(["Plum"]);
  await showsControls("status:fixed", "");

  await tab.visit(`projects/${project.id}/stacks?filter=hidden:false apple OR plum`);
  await tab.showsTitles(["Apple", "Plum"]);
});

test("an empty search offers the same search over all time", async () => {
  const date = ago(20 * 24 * HOUR);
  const project = await projectWith([error("Old", { date }), error("Other", { date })]);
  for (const page of ["stacks", "events", "manage"]) {
    const tab = await open(project, `${page}?filter=old&time=7d`);
    await tab.link("Search all time").click();
    await tab.showsTitles(["Old"]);
  }
});

test("a page that has become empty gives way to the one before it", async () => {
  const titles = Array.from({ length: 51 }, (_, rank) => `Fault ${rank}`);
  const project = await projectWith(
    titles.map((title, rank) => error(title, { count: 99 - rank })),
  );
  const tab = await open(project, "stacks");
  await tab.link("Next").click();
  await tab.showsTitles(titles.slice(25, 50));
  await tab.link("Next").click();
  await tab.showsTitles(["Fault 50"]);
  const lastPage = tab.page.url();

  await tab.page.getByLabel("Select all").check();
  // The news of a deletion may come while the row is still selected.
  await tab.live();
  await api(`stacks/${await idOf(project, "Fault 50")}`, "DELETE");
  await tab.rows.getByText("Has left this page").waitFor();
  await tab.page.getByLabel("Select all").click();
  await tab.showsTitles(titles.slice(25, 50));

  await tab.page.goto(lastPage);
  await tab.showsTitles(titles.slice(0, 25));

  await tab.visit(`projects/${(await shop()).id}/impact?skip=25`);
  await tab.showsTitles(["Lamp is broken"]);
});
