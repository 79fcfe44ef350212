import { test } from "node:test";
import { newProject } from "../server.ts";
import { send } from "./data.ts";
import { open } from "./tab.ts";

const YEAR = new Date().getUTCFullYear() - 1;

test("November against October shows 31 October, and the source that is gone", async () => {
  const project = await newProject();
  const view = (source: string, day: string) => ({
    name: "pageview",
    visitor: source,
    date: `${YEAR}-${day}T10:00:00Z`,
    dimensions: { source },
  });
  await send(project, [view("Bing", "10-31"), view("Ecosia", "11-06")], "track");
  const query = `time=${YEAR}-11&compare=previous-period`;

  const tab = await open(project, `explorer?${query}&group_by=source`);
  await tab.page.getByRole("row", { name: /^Bing 0 -100%/ }).waitFor();

  await tab.visit(`projects/${project.id}/analytics?${query}`);
  await tab.page.getByText(`Compared with 1 Oct ${YEAR} – 31 Oct ${YEAR}`).waitFor();
  const sources = tab.page.getByRole("region", { name: "Sources" }).locator("tbody tr");
  await tab.shows(sources, ["Ecosia 1 new 100.0%", "Bing 0 -100% –"]);
  const plot = tab.page.locator(".u-over");
  const { width } = await plot.boundingBox();
  await plot.hover({ position: { x: width - 5, y: 20 } });
  await tab.page.locator("figcaption", { hasText: /^\s*\w+ 31 Oct.*before 1/s }).waitFor();
});
