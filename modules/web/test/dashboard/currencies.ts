import { test } from "node:test";
import { newProject } from "../server.ts";
import { ago, HOUR, send } from "./data.ts";
import { open } from "./tab.ts";

test("goals and the explorer show each amount with its currency", async () => {
  const project = await newProject();
  await project.call("goals", "POST", { name: "Bought", event: "purchase", value: "amount" });
  const purchase = (country: string, amount: number, currency: string) => ({
    name: "purchase",
    visitor: country,
    date: ago(HOUR),
    dimensions: { country, currency },
    values: { amount },
  });
  await send(project, [purchase("DE", 10, "eur"), purchase("JP", 1000, "JPY")], "track");

  const tab = await open(project, "analytics");
  const goals = tab.page.getByRole("region", { name: "Goals" });
  await tab.shows(goals.locator("tbody td:last-child"), ["10.00 EUR 1,000.00 JPY"]);

  await tab.visit(`projects/${project.id}/explorer`);
  await tab.page.getByLabel("Metrics", { exact: true }).fill("sum:amount@purchase");
  await tab.page.getByLabel("Group by").fill("dimensions.currency");
  await tab.button("Run").click();
  await tab.shows(tab.page.getByLabel("Rows", { exact: true }).locator("tbody tr"), [
    "Total 10 EUR 1,000 JPY",
    "EUR 10 EUR",
    "JPY 1,000 JPY",
  ]);
});

test("a currency that only one period has is 0 in the other's sum, but not in its average", async () => {
  const project = await newProject();
  const purchase = (hours: number, amount: number, currency: string) => ({
    name: "purchase",
    date: ago(hours * HOUR),
    dimensions: { currency },
    values: { amount },
  });
  await send(project, [purchase(1, 10, "EUR"), purchase(30, 1000, "JPY")], "track");

  const tab = await open(
    project,
    "explorer?event=purchase&metrics=sum:amount&metrics=avg:amount&time=24h&compare=previous-period",
  );
  await tab.shows(tab.page.getByLabel("Rows", { exact: true }).locator("tbody td"), [
    "10 EUR was 0 0 JPY -100% from 1,000",
    "10 EUR – JPY was 1,000",
  ]);
});
