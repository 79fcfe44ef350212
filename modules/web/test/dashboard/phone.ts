import assert from "node:assert/strict";
import { test } from "node:test";
import { shop } from "./data.ts";
import { open } from "./tab.ts";

const PHONE = { width: 375, height: 800 };

test("on a phone, a goal's value and a funnel's rate are on screen", async () => {
  const figures = [
    ["analytics", "100.00"],
    ["funnel?step=pageview&step=purchase&breakdown=source", "Completed"],
  ];
  for (const [path, text] of figures) {
    const tab = await open(await shop(), path);
    await tab.page.setViewportSize(PHONE);
    const { x, width } = await tab.page.getByRole("table").getByText(text).boundingBox();
    assert.ok(x + width < PHONE.width, text);
  }
});
