import assert from "node:assert/strict";
import { test } from "node:test";
import { error, projectWith } from "./data.ts";
import { open } from "./tab.ts";

async function openOnly(event: object) {
  const tab = await open(await projectWith([event]), "events");
  await tab.rows.getByRole("link").click();
  return { ...tab, occurrence: tab.page.getByRole("region", { name: "Occurrence" }) };
}

test("each error shows its code, its data and its variables, and a long message once", async () => {
  const message = "Too long. ".repeat(300);
  const frame = (variables: object) => ({ name: "pay", data: { variables } });
  const inner = { type: "Gone", code: "ENOENT", stack_trace: [frame({ path: null })] };
  const outer = { type: "Late", message, code: 504, data: { "@ext": { order: 7 } }, inner };
  const tab = await openOnly({ "@error": { ...outer, stack_trace: [frame({ tries: 3 })] } });

  await tab.shows(tab.occurrence.locator(".error h3"), [
    "Late code 504",
    "Caused by Gone code ENOENT",
  ]);
  await tab.shows(tab.occurrence.locator(".error dl"), ["order 7", "tries 3", "path null"]);
  assert.equal(await tab.occurrence.locator("pre:visible", { hasText: "Too long" }).count(), 1);
});

test("missing and odd values are not printed as null", async () => {
  const breadcrumbs = [
    null,
    { category: null, message: null, data: { to: "/cart", from: null } },
    { timestamp: 1_700_000_000_000, message: 0, data: "text" },
    { action: "click" },
  ];
  const contexts = { trace: { span: "a1", parent: null }, device: null };
  const request = { headers: { Accept: [null, "a", "b"] }, query_string: { q: null } };
  const tab = await openOnly(
    error("Odd", {}, { breadcrumbs, contexts, coupon: null, "@request": request }),
  );

  await tab.shows(tab.occurrence.getByLabel("Breadcrumbs").locator("li"), [
    "log to: /cart",
    "22:13:20 log 0 data: text",
    "log action: click",
  ]);
  await tab.occurrence.getByText("a1", { exact: true }).waitFor();
  await tab.occurrence.getByText("a, b", { exact: true }).waitFor();
  assert.doesNotMatch(await tab.occurrence.innerText(), /null|undefined/);
});

test("an event's count shows in the list and on its page", async () => {
  const tab = await openOnly(error("Often", { count: 1_200 }));

  await tab.occurrence.getByText("This event stands for 1,200 occurrences.").waitFor();
  await tab.page.goBack();
  await tab.rows.getByText("1,200 times").waitFor();
});
