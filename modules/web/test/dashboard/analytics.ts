import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { newProject } from "../server.ts";
import { ago, error, HOUR, projectWith, send, shop } from "./data.ts";
import { open } from "./tab.ts";

const rowsOf = (tab, name: string) => tab.page.getByRole("region", { name }).locator("tbody tr");

async function downloaded(tab, control) {
  const download = tab.page.waitForEvent("download");
  await control.click();
  return (await text(await (await download).createReadStream())).trim().split("\r\n");
}

test("the overview shows the traffic, and a click on a row narrows all of it", async () => {
  const tab = await open(await shop(), "analytics");
  await tab.showsFigure("Visitors", "40");
  await tab.showsFigure("Page views", "60");
  await tab.showsFigure("Bounce rate", "50.0%");
  await tab.shows(rowsOf(tab, "Sources"), ["Google 30 50.0%", "Direct 10 50.0%"]);
  await tab.shows(rowsOf(tab, "Goals"), ["Bought 4 10.0% 4 100.00"]);
  await tab.page.getByText("0 visitors now").waitFor();

  await tab.link("Direct").click();
  await tab.showsFigure("Visitors", "10");
  await tab.shows(rowsOf(tab, "Pages"), ["/lamp 10 10", "/cart 5 5"]);
  await tab.link("Bought").click();
  await tab.showsFigure("Visitors", "1");
  await tab.link("Exit").click();
  await tab.page.reload();
  await tab.shows(rowsOf(tab, "Pages"), ["/cart 1 100.0%"]);

  await tab.link('Remove source:"Direct"').click();
  await tab.showsFigure("Visitors", "4");
  const file = await downloaded(tab, tab.link("CSV by Source"));
  assert.deepEqual(
    file.map((line) => line.split(",").slice(0, 2).join()),
    ["source,visitors", "Google,3", "Direct,1"],
  );
});

test("a click on a page keeps the visits that viewed it, with their goals", async () => {
  const tab = await open(await shop(), "analytics");
  await tab.link("/cart").click();

  await tab.showsFigure("Visits", "20");
  await tab.shows(rowsOf(tab, "Goals"), ["Bought 4 20.0% 4 100.00"]);
});

test("a range that is not over is compared with as much of the one before", async () => {
  const project = await newProject();
  const view = (visitor: string, hours: number) => ({
    name: "pageview",
    visitor,
    date: ago(hours * HOUR),
  });
  // Of the four hours before the range, only the first two stand against those that have passed.
  await send(
    project,
    [view("a", 5), view("b", 5), view("c", 3), view("d", 1), view("e", 1), view("f", 1)],
    "track",
  );
  const tab = await open(project, `analytics?time=${ago(2 * HOUR)}..${ago(-2 * HOUR)}`);

  await tab.shows(tab.page.locator(".figure").first(), ["Visitors 3 +50% from 2"]);
  await tab.page.getByText("Compared with").waitFor();
});

test("the error-free rate links to the stacks behind it, under the same filter", async () => {
  const tab = await open(await shop(), "analytics");
  await tab.showsFigure("Error-free visits", "90.0%");
  await tab.link("Google").click();
  await tab.page.getByText("3 visits met an error.").waitFor();

  await tab.link("See the stacks behind them").click();
  await tab.showsTitles(["Lamp is broken"]);
  await tab.shows(tab.rows.locator("td").nth(1), ["3"]);
  await tab.link("Lamp is broken").click();
  await tab.page.getByText("4 visits by 4 visitors met it").waitFor();
});

test("a funnel is built step by step, and lives in its address", async () => {
  const tab = await open(await shop(), "funnel");
  const { page } = tab;
  const counts = page.getByRole("region", { name: "Visitors" }).locator("strong");
  await page.getByLabel("Filter of step 1").fill("page:/lamp");
  await page.getByLabel("Event of step 2").fill("purchase");
  await tab.button("Add a step").click();
  await page.getByLabel("Filter of step 3").fill("page:/cart");
  await tab.button("Move step 3 up").click();
  await page.getByLabel("Break down by").fill("source");
  await tab.button("Run").click();

  await tab.shows(counts, ["40", "20", "4"]);
  await page.reload();
  await tab.shows(rowsOf(tab, "By source"), ["Google 30 15 3 10.0%", "Direct 10 5 1 10.0%"]);
  assert.equal(await page.getByLabel("Event of step 3").inputValue(), "purchase");
});

test("the explorer runs any query, shows its plan and warnings, and exports it", async () => {
  const tab = await open(await shop(), "explorer");
  const { page } = tab;
  await page
    .getByLabel("Metrics", { exact: true })
    .fill("visitors\ndiv(sum:amount@purchase,visitors)");
  await page.getByLabel("Group by").fill("source");
  await tab.button("Run").click();

  await tab.shows(page.getByLabel("Rows", { exact: true }).locator("tbody tr"), [
    "Total 40 2.5",
    "Google 30 2.5",
    "Direct 10 2.5",
  ]);
  await page.getByLabel("Steps of the plan").getByText("day rollups").first().waitFor();
  assert.deepEqual(await downloaded(tab, tab.button("CSV")), [
    'source,visitors,"div(sum:amount@purchase,visitors)"',
    "Google,30,2.5",
    "Direct,10,2.5",
  ]);

  const expired = await projectWith([error("Expired", { date: ago(100 * 24 * HOUR) })]);
  const query = { time: "2001..today", source: "raw", event: "$stack.*" };
  const { plan } = await expired.call("analytics/query", "POST", query);
  await tab.visit(`projects/${expired.id}/explorer?${new URLSearchParams(query)}`);
  await page.getByText("Incomplete").waitFor();
  await tab.shows(page.locator(".notice.warn p"), [plan.warnings[0]]);
});
