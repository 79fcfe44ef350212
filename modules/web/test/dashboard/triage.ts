import assert from "node:assert/strict";
import { test } from "node:test";
import { api, eventually } from "../server.ts";
import { idOf, projectOf, storedStatuses } from "./data.ts";
import { open } from "./tab.ts";

/** Holds the next change in the browser, and gives its route once it has been sent. */
async function holdChange(page) {
  let hold;
  const held = new Promise((resolve) => (hold = resolve));
  await page.route("**/mark-fixed*", hold, { times: 1 });
  return () => held;
}

async function fixTwoOfThree() {
  const project = await projectOf("A", "B", "C");
  const tab = await open(project, "stacks?filter=");
  const held = await holdChange(tab.page);
  await tab.page.getByLabel("Select A", { exact: true }).check();
  await tab.page.getByLabel("Select C").check();
  await tab.button("Mark fixed").click();
  const route = await held();

  await tab.showsStatuses(["fixed", "open", "fixed"]);
  assert.deepEqual(await storedStatuses(project), ["open", "open", "open"]);
  return { project, tab, route };
}

test("a bulk change shows before the server has answered, and then holds", async () => {
  const { project, tab, route } = await fixTwoOfThree();
  await route.continue();

  await tab.page.getByText("2 stacks fixed.").waitFor();
  await tab.showsStatuses(["fixed", "open", "fixed"]);
  assert.deepEqual(await storedStatuses(project), ["fixed", "open", "fixed"]);
  assert.equal(await tab.page.getByRole("checkbox", { checked: true }).count(), 0);
});

test("a change that the server refuses is rolled back, with its reason", async () => {
  const { project, tab, route } = await fixTwoOfThree();
  const answer = tab.page.waitForResponse("**/mark-fixed*");
  await route.continue({ headers: { ...route.request().headers(), "x-csrf-token": "stale" } });
  const problem = await (await answer).json();

  assert.equal(problem.status, 403);
  await tab.shows(tab.page.getByRole("alert").locator("span"), [
    `2 stacks could not be marked as fixed. ${problem.title}`,
  ]);
  await tab.showsStatuses(["open", "open", "open"]);
  assert.deepEqual(await storedStatuses(project), ["open", "open", "open"]);
  await tab.page.getByText("2 selected").waitFor();
});

test("the keyboard alone works through a list", async () => {
  const project = await projectOf("A", "B", "C", "D", "E");
  const tab = await open(project, "stacks");
  const press = async (...keys: string[]) => {
    for (const key of keys) await tab.page.keyboard.press(key);
  };
  await tab.showsTitles(["A", "B", "C", "D", "E"]);

  await press("j", "j", "f");
  await tab.showsTitles(["A", "C", "D", "E"]);
  await tab.shows(tab.page.locator(":focus"), ["C"]);
  await press("x", "j", "x", "i");
  await tab.showsTitles(["A", "E"]);
  await tab.shows(tab.page.locator(":focus"), ["E"]);
  await press("k", "Enter");
  await tab.page.getByRole("heading", { level: 1, name: "A" }).waitFor();
  await press("s");
  await tab.page.getByText("“A” snoozed.").waitFor();

  await eventually(
    () => storedStatuses(project),
    ["snoozed", "fixed", "ignored", "ignored", "open"],
  );
  await tab.showsStatuses(["snoozed"]);

  await tab.page.goBack();
  await tab.shows(tab.page.locator(":focus"), ["E"]);
});

test("a key changes no stack but the one that the viewer has aimed at", async () => {
  const project = await projectOf("A", "B", "C", "D");
  const tab = await open(project, "stacks");
  const { keyboard } = tab.page;
  await tab.live();

  // Held down past the moment at which the next row takes the focus.
  await tab.link("A").focus();
  await keyboard.down("i");
  await tab.shows(tab.page.locator(":focus"), ["B"]);
  await keyboard.down("i");
  await keyboard.up("i");

  // Somebody else takes the focused stack away.
  await api(`stacks/${await idOf(project, "B")}/mark-fixed`, "POST");
  await tab.showsTitles(["C", "D"]);
  await keyboard.press("i");

  await keyboard.press("j");
  await keyboard.press("j");
  await keyboard.press("s");
  await tab.showsTitles(["C"]);
  assert.deepEqual(await storedStatuses(project), ["ignored", "fixed", "open", "snoozed"]);
});

test("stack management fixes in a release, and deletes after asking", async () => {
  const project = await projectOf("A", "B");
  const tab = await open(project, "manage?sort=-total_occurrences");
  const choose = async (title: string, action: string) => {
    await tab.page.getByLabel(`Select ${title}`, { exact: true }).check();
    await tab.page.locator("summary", { hasText: "More" }).click();
    await tab.button(action).click();
  };

  await choose("B", "Fixed in a release…");
  await tab.answer({ Release: "2.0.0" }, "Mark fixed");
  await tab.page.getByText("“B” fixed.").waitFor();
  await choose("A", "Delete…");
  await tab.answer({}, "Delete");

  await tab.showsTitles(["B"]);
  const stored = await project.read("stacks");
  assert.deepEqual(
    stored.map((stack) => [stack.title, stack.fixed_in_version]),
    [["B", "2.0.0"]],
  );
});
