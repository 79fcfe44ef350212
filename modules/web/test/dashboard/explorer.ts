import assert from "node:assert/strict";
import { test } from "node:test";
import { DateTime } from "luxon";
import { eventually, newProject } from "../server.ts";
import { send, shared, shop } from "./data.ts";
import { open } from "./tab.ts";

const FIRST = DateTime.utc().startOf("day").minus({ days: 12 });
const day = (number: number) => FIRST.plus({ days: number }).toISODate();
const TEN_DAYS = `${day(0)}..${day(9)}`;
const LARGEST_PAGES = [10, 9, 8, 7, 6, 5, 4, 3];

/**
 * Ten pages load on the third day, each as often as its number. One loads on the last day too. The
 * rarest is the slowest.
 */
const loads = shared(async () => {
  const project = await newProject();
  const load = (number: number, page: number, ms: number) => ({
    name: "load",
    date: `${day(number)}T12:00:00Z`,
    dimensions: { page: `/${page}` },
    values: { ms },
  });
  const third = [...Array(10).keys()].flatMap((n) =>
    Array(n + 1).fill(load(2, n + 1, n ? 40 : 90)),
  );
  await send(project, [...third, load(9, 10, 70)], "track");
  return project;
});

const explore = async (query: string) => open(await loads(), `explorer?event=load&${query}`);
const rowsOf = (tab) => tab.page.getByLabel("Rows", { exact: true }).locator("tbody tr");

/** Moves the mouse to the middle of one of a chart's buckets. */
async function pointAt(tab, title: string, bucket: number, buckets: number) {
  const plot = tab.page.getByRole("img", { name: `${title} over time` }).locator(".u-over");
  await plot.scrollIntoViewIfNeeded();
  const { x, y, width } = await plot.boundingBox();
  await tab.page.mouse.move(x + ((bucket + 0.5) / buckets) * width, y + 50, { steps: 3 });
}

const showsPointed = (tab, lines: string[]) =>
  tab.shows(tab.page.locator("figcaption .line"), lines);

test("the explorer keeps its query, and what is typed, when the time changes", async () => {
  const tab = await explore(
    `metrics=sum:ms&interval=day&fill=none&omit_missing=on&time=${TEN_DAYS}`,
  );
  const { page } = tab;
  await page.getByLabel("Group by").fill("page");
  await page.getByLabel("Read from").selectOption("Raw events only");
  await page.getByLabel("Only rows with the event").check();
  await pointAt(tab, "sum:ms", 1, 10);
  await page.mouse.down();
  await pointAt(tab, "sum:ms", 4, 10);
  await page.mouse.up();
  await tab.shows(rowsOf(tab), ["Total 2,250", `${day(2)} 2,250`]);

  await page.getByLabel("Time range").selectOption("Last 30 days");
  await tab.shows(rowsOf(tab).first(), ["Total 2,320"]);
  await tab.button("Run").click();
  assert.deepEqual(Object.fromEntries(new URL(page.url()).searchParams), {
    time: "30d",
    metrics: "sum:ms",
    group_by: "page",
    event: "load",
    interval: "day",
    fill: "none",
    source: "raw",
    omit_missing: "on",
    only_rows_with_base_event: "on",
  });
});

test("each metric's chart has the whole range, and gaps where it has no value", async () => {
  const tab = await explore(
    `metrics=events&metrics=p95:ms&interval=hour&time=${TEN_DAYS}&skip=100`,
  );
  await tab.shows(rowsOf(tab).nth(1), [`${day(4)} 04:00 0 –`]);

  await pointAt(tab, "Events", 228, 240);
  await showsPointed(tab, ["Events 1"]);
  await pointAt(tab, "p95:ms", 60, 240);
  await showsPointed(tab, ["p95:ms 40"]);
  await pointAt(tab, "p95:ms", 100, 240);
  await showsPointed(tab, ["p95:ms –"]);
});

test("the largest groups each have a line, and the chart says that there are more", async () => {
  const tab = await explore(
    `metrics=cumulative(events)&group_by=page&interval=day&time=${TEN_DAYS}`,
  );

  await tab.shows(
    tab.page.getByLabel("Legend").locator("li"),
    LARGEST_PAGES.map((page) => `/${page}`),
  );
  await tab.page.getByText("The first 8 of 10 groups are drawn.").waitFor();
  await pointAt(tab, "cumulative(events)", 5, 10);
  await showsPointed(
    tab,
    LARGEST_PAGES.map((page) => `● /${page} ${page}`),
  );
});

test("an average is drawn for the largest groups, not for those where it is highest", async () => {
  const tab = await explore(`metrics=avg:ms&group_by=page&interval=day&time=${TEN_DAYS}`);

  await tab.shows(
    tab.page.getByLabel("Legend").locator("li"),
    LARGEST_PAGES.map((page) => `/${page}`),
  );
});

test("a change across days that are left out is the same in the chart and the table", async () => {
  const tab = await explore(`metrics=diff(events)&interval=day&fill=none&time=${TEN_DAYS}`);

  await tab.shows(rowsOf(tab), ["Total -54", `${day(2)} 0`, `${day(9)} -54`]);
  await pointAt(tab, "diff(events)", 9, 10);
  await showsPointed(tab, ["diff(events) -54"]);
  await pointAt(tab, "diff(events)", 3, 10);
  await showsPointed(tab, ["diff(events) –"]);
});

test("a comparison shows the day that only the earlier range has", async () => {
  const tab = await explore(
    `metrics=events&interval=day&time=${day(8)}..${day(9)}&compare=${day(0)}..${day(2)}`,
  );

  await tab.shows(rowsOf(tab), [
    "Total 1 -98.2% from 55",
    `${day(8)} vs. ${day(0)} 0 was 0`,
    `${day(9)} vs. ${day(1)} 1 was 0`,
    `vs. ${day(2)} – was 55`,
  ]);
  await pointAt(tab, "Events", 2, 3);
  await showsPointed(tab, ["Events – before 55"]);
});

test("a view of the explorer holds what is typed, though it was not run", async () => {
  const tab = await open(await shop(), "explorer");
  await tab.page.getByLabel("Metrics", { exact: true }).fill("events:purchase");
  await tab.page.getByLabel("Add a metric").selectOption("Bounce rate");
  await tab.page.getByText("More options").click();
  await tab.page.getByLabel("Compare with").fill("Previous period");
  await tab.button("Save view").click();
  await tab.answer({ Name: "Sales" }, "Save");

  await tab.link("Explorer").click();
  await tab.link("Sales").click();
  await tab.shows(rowsOf(tab), ["4 was 0 50.0%"]);
  await eventually(() => tab.parameter("compare"), "previous-period");
});
