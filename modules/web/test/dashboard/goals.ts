import { test } from "node:test";
import { newProject } from "../server.ts";
import { ago, HOUR, send } from "./data.ts";
import { open } from "./tab.ts";

async function shopWithPlans() {
  const project = await newProject();
  await project.call("goals", "POST", { name: "Bought", event: "purchase", value: "amount" });
  await project.call("goals", "POST", { name: "Saw prices", page: "/pricing" });
  const views = Array.from({ length: 10 }, (_, index) => ({
    name: "pageview",
    visitor: `v${index}`,
    date: ago(HOUR),
    url: "https://shop.example/pricing",
  }));
  const purchases = ["pro", "pro", "basic"].map((plan, index) => ({
    name: "purchase",
    visitor: `v${index}`,
    date: ago(HOUR),
    dimensions: { plan },
    values: { amount: 10 },
  }));
  await send(project, [...views, ...purchases], "track");
  return project;
}

const goalsOf = (tab) => tab.page.getByRole("region", { name: "Goals" });

test("a filter that only a goal has shows its rate, and leads to its visitors", async () => {
  const tab = await open(await shopWithPlans(), "analytics?filter=dimensions.plan:pro");
  await tab.shows(goalsOf(tab).locator("tbody tr"), [
    "Bought 2 20.0% 2 20.00",
    "Saw prices – – – –",
  ]);
  await goalsOf(tab).getByText("Out of 10 visitors").waitFor();
  await tab.shows(tab.page.getByRole("region", { name: "Traffic" }), []);

  await goalsOf(tab).getByRole("link", { name: "Bought" }).click();
  await tab.showsFigure("Visitors", "2");
});

test("a filter on a page gives no figures for a goal whose events have no page", async () => {
  const tab = await open(await shopWithPlans(), 'analytics?filter=page:"/pricing"');
  await tab.showsFigure("Visitors", "10");
  await tab.shows(goalsOf(tab).locator("tbody tr"), [
    "Saw prices 10 100.0% 10 –",
    "Bought – – – –",
  ]);
});

test("a filter on a dimension that nothing has matches no visits", async () => {
  const tab = await open(await shopWithPlans(), "analytics?filter=dimensions.plam:pro");
  await goalsOf(tab).getByText("Out of 10 visitors").waitFor();
  await tab.page.getByRole("region", { name: "Traffic" }).getByText("No visits match").waitFor();
});
