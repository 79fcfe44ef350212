import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../server.ts";
import { ago, error, HOUR, projectWith, shared } from "./data.ts";
import { open } from "./tab.ts";

// Fault 1 is the rarest and the most recent, and each further one is commoner and an hour older.
const numbers = Array.from({ length: 60 }, (_, index) => index + 1);
const dates = numbers.map((number) => ago(number * HOUR));
const byRecency = numbers.map((number) => `Fault ${number}`);
const byTotal = byRecency.toReversed();
const faults = shared(() =>
  projectWith(
    numbers.map((count, index) =>
      error(byRecency[index], {
        count,
        date: dates[index],
        environment: count <= 3 ? "staging" : "production",
      }),
    ),
  ),
);

for (const [path, order] of [
  ["stacks", byTotal],
  ["manage", byRecency],
  ["events", byRecency],
] as const) {
  test(`${path} pages forwards and backwards by cursor`, async () => {
    const tab = await open(await faults(), path);
    const step = async (name: string, cursor: string, from: number) => {
      await tab.link(name).click();
      await tab.showsTitles(order.slice(from, from + 25));
      assert.ok(tab.parameter(cursor));
    };
    await tab.showsTitles(order.slice(0, 25));
    assert.equal(await tab.link("Previous").isDisabled(), true);

    await step("Next", "after", 25);
    await step("Next", "after", 50);
    assert.equal(await tab.link("Next").isDisabled(), true);
    await step("Previous", "before", 25);
    await tab.page.reload();
    await tab.showsTitles(order.slice(25, 50));
    await step("Previous", "before", 0);
    assert.equal(await tab.link("Previous").isDisabled(), true);
  });
}

test("a column sorts both ways, from the first page", async () => {
  const tab = await open(await faults(), "stacks");
  await tab.link("Next").click();
  await tab.showsTitles(byTotal.slice(25, 50));

  await tab.link("Last").click();
  await tab.showsTitles(byRecency.slice(0, 25));
  await tab.shows(tab.page.getByLabel("Saved views").locator("[aria-current=true]"), ["Recent"]);
  await tab.link("Last").click();
  await tab.showsTitles(byTotal.slice(0, 25));
  assert.equal(tab.parameter("sort"), "last_occurrence");
});

test("going back reuses what was read", async () => {
  const tab = await open(await faults(), "stacks");
  const drawn = () => eventually(() => tab.rows.locator("path[d^=M]").count(), 25);
  await tab.showsFigure("Events", "1,830");
  await drawn();
  await tab.link("Next").click();
  await tab.showsTitles(byTotal.slice(25, 50));
  await drawn();
  await tab.link("Fault 30").click();
  await tab.showsFigure("Events", "30");
  await tab.page.getByText("As JSON").waitFor();

  // Any read would now fail, and show as an error.
  await tab.page.route("**/api/v2/**", (route) => route.abort());
  const asked = tab.requests.length;
  await tab.page.goBack();
  await tab.showsTitles(byTotal.slice(25, 50));
  await tab.page.goBack();
  await tab.showsTitles(byTotal.slice(0, 25));
  await tab.showsFigure("Events", "1,830");
  assert.deepEqual(tab.requests.slice(asked).map(String), []);
});

test("dragging across the chart selects its buckets as the time range", async () => {
  const tab = await open(await faults(), "stacks?time=72h");
  const { buckets } = await (await faults()).call("stack-rollups/stats?time=72h");
  await tab.showsFigure("Events", "1,830");
  const plot = await tab.page.locator(".u-over").boundingBox();
  const point = (bucket: number) =>
    [plot.x + ((bucket + 0.5) / buckets.length) * plot.width, plot.y + 50] as const;

  await tab.page.mouse.move(...point(10));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...point(13), { steps: 4 });
  await tab.page.mouse.up();

  const [from, to] = [buckets[10].date, buckets[14].date];
  const inside = numbers.filter(
    (_, index) =>
      Date.parse(dates[index]) >= Date.parse(from) && Date.parse(dates[index]) < Date.parse(to),
  );
  assert.equal(inside.length, 12);
  await tab.showsTitles(inside.map((number) => `Fault ${number}`).reverse());
  await tab.showsFigure("Events", String(inside.reduce((sum, count) => sum + count)));
  assert.equal(tab.parameter("time"), `${from}..${to}`);
});

test("the filter box completes fields, and marks a fault where it is", async () => {
  const tab = await open(await faults(), "stacks?filter=");
  const box = tab.page.getByRole("combobox", { name: "Filter" });
  await tab.showsFigure("Stacks", "60");

  await tab.page.keyboard.press("/");
  await box.pressSequentially("envir");
  await tab.shows(tab.page.getByRole("listbox").locator("code"), ["environment:"]);
  await box.press("ArrowDown");
  await box.press("Enter");
  await box.pressSequentially("staging");
  await box.press("Enter");
  await tab.showsTitles(["Fault 3", "Fault 2", "Fault 1"]);

  await box.fill("status:open relase:2 type:error");
  await box.press("Enter");
  await tab.shows(tab.page.getByRole("alert").locator("mark"), ["relase:2"]);
  assert.equal(await tab.rows.count(), 0);

  await box.fill("nothing");
  await box.press("Enter");
  await tab.page.getByText("No stack matches").waitFor();
});

test("a saved view brings back its filter and its order", async () => {
  const tab = await open(await faults(), "stacks?filter=environment:staging&sort=total");
  const views = tab.page.getByLabel("Saved views").getByRole("link");
  await tab.button("Save view").click();
  await tab.answer({ Name: "Staging" }, "Save");
  await tab.shows(views, ["Most frequent", "Most users", "New", "Recent", "Staging"]);

  await tab.link("Most frequent").click();
  await tab.showsTitles(byTotal.slice(0, 25));
  await tab.link("Staging").click();
  await tab.showsTitles(["Fault 1", "Fault 2", "Fault 3"]);
  await tab.button("Delete view").click();
  await tab.answer({}, "Delete view");
  await tab.shows(views, ["Most frequent", "Most users", "New", "Recent"]);
});

test("a read that fails says why, and can be tried again", async () => {
  const tab = await open(await faults(), "settings");
  await tab.page.route("**/stacks?*", (route) => route.abort());
  await tab.link("Manage stacks").click();
  await tab.page.getByRole("status", { name: "Loading" }).waitFor();
  await tab.page.getByText("The server cannot be reached").waitFor();

  await tab.page.unrouteAll();
  await tab.button("Try again").click();
  await tab.showsTitles(byRecency.slice(0, 25));
});
