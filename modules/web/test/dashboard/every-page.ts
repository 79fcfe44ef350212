import axe from "axe-core";
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../server.ts";
import { idOf, shop } from "./data.ts";
import { adminTab, newTab, open } from "./tab.ts";

const LOOKS = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 360 },
] as const;

/** What is seriously wrong with the page as it stands: by day on a desk, and by night on a phone. */
async function findings({ page }) {
  const found = [];
  await page.locator("h1").waitFor();
  await eventually(() => page.locator("[aria-busy=true]").count(), 0);
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const { colorScheme, width } of LOOKS) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    const { violations } = await page.evaluate(() =>
      window.axe.run({ resultTypes: ["violations"] }),
    );
    for (const { id, impact, nodes } of violations) {
      if (impact === "serious" || impact === "critical")
        found.push(`${id}, ${colorScheme}: ${nodes[0].html}`);
    }
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
      found.push(`Wider than ${width}px`);
  }
  return found.map((finding) => `${page.url()} ${finding}`);
}

test("no page has a serious axe finding, or is wider than a phone", async () => {
  const project = await shop();
  const ofProject = [
    ...[
      "stacks",
      "stacks?filter=wrong:1",
      `stacks/${await idOf(project, "Lamp is broken")}`,
      "manage",
      "events",
      "impact",
    ],
    ...[
      "analytics?where=source:Google",
      "funnel?step=pageview&step=purchase&breakdown=source",
      "explorer?interval=week&fill=none&group_by=source&compare=previous-period",
      "setup",
    ],
    ...["general", "keys", "people", "alerts", "goals", "retention", "indexes"].map(
      (name) => `settings/${name}`,
    ),
  ];
  const paths = [
    ...ofProject.map((path) => `projects/${project.id}/${path}`),
    ...["account", "projects", "people", "tokens", "pipeline"].map((name) => `settings/${name}`),
    "projects/new",
  ];

  const found = [];
  const tab = await open(project, "stacks");
  await tab.page.getByLabel("Select all").check();
  await tab.page.locator("summary", { hasText: "More" }).click();
  found.push(...(await findings(tab)));
  await tab.button("Save view").click();
  found.push(...(await findings(tab)));
  await tab.page.keyboard.press("Escape");
  for (const path of paths) {
    // As the browser's history would, which is much quicker than loading the app again.
    await tab.page.evaluate((target) => {
      history.pushState(null, "", target);
      dispatchEvent(new PopStateEvent("popstate"));
    }, path);
    found.push(...(await findings(tab)));
  }
  const stranger = await newTab();
  await stranger.visit("");
  found.push(...(await findings(stranger)));

  assert.deepEqual(found, []);
});

test("the first load takes under 200 KB of script, under a strict policy", async () => {
  const project = await shop();
  const tab = await adminTab();
  const response = await tab.visit(`projects/${project.id}/analytics`);
  await tab.showsFigure("Visitors", "40");

  const scripts = await tab.page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .filter(({ name }) => name.endsWith(".js"))
      .map((entry) => entry.encodedBodySize),
  );
  const bytes = scripts.reduce((sum, size) => sum + size, 0);
  assert.ok(bytes > 0 && bytes < 200_000, `${bytes} bytes`);
  assert.match(
    response.headers()["content-security-policy"],
    /^default-src 'none'; script-src 'self';/,
  );
});
