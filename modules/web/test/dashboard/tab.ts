import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { launchChromium } from "../chromium.ts";
import { api, eventually, url } from "../server.ts";

export const PASSWORD = "a long enough password";

const browser = await launchChromium();
const faults: string[] = [];
let accounts = 0;
let adminCookies;

after(() => browser.close());

// Whatever else a test looks at, no page may throw, break its policy, ask another host, or send
// a parameter that its route does not take.
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

/** A page with no cookie, and the means to read what it shows and what it has asked for. */
export async function newTab(options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    // In any other zone, a new project's pages would offer it.
    timezoneId: "UTC",
    ...options,
  });
  context.setDefaultTimeout(30_000);
  const page = await context.newPage();
  const requests: URL[] = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("console", (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
  page.on("response", async (response) => {
    if (response.status() !== 400) return;
    const problem = await response.text().catch(() => "");
    if (/The parameter .* is unknown/.test(problem)) faults.push(problem);
  });
  page.on("request", (request) => {
    // Every page polls for outages, whatever else it does.
    const isPoll = request.url().endsWith("/health/outages");
    if (request.resourceType() === "fetch" && !isPoll) requests.push(new URL(request.url()));
    if (new URL(request.url()).origin !== url) faults.push(`Asked for ${request.url()}`);
  });

  const texts = async (locator) =>
    (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  const shows = (locator, expected) => eventually(() => texts(locator), expected);
  const rows = page.getByRole("table", { name: /^(Stacks|Events)/ }).locator("tbody tr");
  return {
    page,
    rows,
    requests,
    texts,
    shows,
    showsTitles: (expected: string[]) => shows(rows.getByRole("link"), expected),
    showsStatuses: (expected: string[]) => shows(page.locator("[data-status]"), expected),
    showsFigure: (label: string, value: string) =>
      shows(
        page.locator(".figure", { has: page.getByText(label, { exact: true }) }).locator("strong"),
        [value],
      ),
    link: (name: string | RegExp) => page.getByRole("link", { name, exact: true }),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    parameter: (name: string) => new URL(page.url()).searchParams.get(name),
    visit: (path: string) => page.goto(`${url}/${path}`),
    live: () => page.getByText("Live", { exact: true }).waitFor(),
    /** Fills the open dialog by its labels, presses its button, and waits for it to close. */
    async answer(values: Record<string, string>, button: string) {
      const dialog = page.getByRole("dialog");
      for (const [label, value] of Object.entries(values)) {
        await dialog.getByLabel(label, { exact: true }).fill(value);
      }
      await dialog.getByRole("button", { name: button, exact: true }).click();
      await dialog.waitFor({ state: "detached" });
    },
  };
}

async function newAccount(serverAdmin: boolean) {
  const email = `account${++accounts}@example.com`;
  const account = await api("accounts", "POST", { email, server_admin: serverAdmin });
  const tab = await newTab();
  const data = { secret: new URL(account.link.url).hash.slice(1), password: PASSWORD };
  const signIn = await (await tab.page.request.post(`${url}/api/v2/auth/redeem`, { data })).json();
  return { ...tab, account, csrfToken: signIn.csrf_token };
}

/** A new person with this role in the project, and none in any other. */
export async function tabOf(role: string, project) {
  const tab = await newAccount(false);
  await project.call("members", "PUT", { email: tab.account.email, role });
  return tab;
}

export async function adminTab(options = {}) {
  adminCookies ??= await (await newAccount(true)).page.context().storageState();
  return newTab({ storageState: adminCookies, ...options });
}

/** One of the project's pages, as the server's admin sees it. */
export async function open(project, path: string) {
  const tab = await adminTab();
  await tab.visit(`projects/${project.id}/${path}`);
  return tab;
}
