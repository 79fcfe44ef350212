import assert from "node:assert/strict";
import { test } from "node:test";
import { api, eventually } from "../server.ts";
import { error, idOf, projectOf, send } from "./data.ts";
import { adminTab, open } from "./tab.ts";

const BURST = 5_000;

/** Opens the stacks with the test between the page and the real socket. */
async function openThroughRelay(project, query = "") {
  const tab = await adminTab();
  const relay = { socket: undefined, cut: false };
  await tab.page.routeWebSocket("**/live", (socket) => {
    relay.socket = socket;
    return relay.cut ? socket.close() : socket.connectToServer();
  });
  await tab.visit(`projects/${project.id}/stacks${query}`);
  await tab.live();
  return { tab, relay };
}

/** The page promises at most one refresh in three seconds, of three reads, however slow the machine. */
function watchReads(tab) {
  const start = { asked: tab.requests.length, millis: Date.now() };
  return () => {
    const refreshes = 2 + Math.ceil((Date.now() - start.millis) / 3_000);
    const asked = tab.requests.slice(start.asked).map(({ pathname }) => pathname);
    // A ranking that has changed reads its sparklines once more.
    assert.ok(asked.length > 0 && asked.length <= 4 * refreshes, asked.join("\n"));
  };
}

test("pushed changes arrive without moving the selection, the focus or a draft", async () => {
  const project = await projectOf("A", "B", "C");
  const tab = await open(project, "stacks");
  const box = tab.page.getByRole("combobox", { name: "Filter" });
  await tab.live();
  await box.fill("half typed");
  await tab.page.getByLabel("Select A", { exact: true }).check();
  await tab.page.getByLabel("Select C").check();
  await tab.link("C").focus();

  // No flush: the server's own timer brings these in.
  await project.call("events", "POST", [error("C", { count: 500 }), error("New", { count: 95 })]);
  await tab.showsTitles(["C", "A", "New", "B"]);
  await tab.showsFigure("Events", "865");

  // Somebody else's triage takes both off the list, but the selected one stays in sight.
  await api(`stacks/${await idOf(project, "A")},${await idOf(project, "B")}/mark-fixed`, "POST");
  await tab.showsTitles(["C", "A", "New"]);
  await tab.showsStatuses(["open", "fixed", "open"]);
  await tab.shows(tab.rows.filter({ has: tab.page.locator(":checked") }).getByRole("link"), [
    "C",
    "A",
  ]);
  await tab.shows(tab.page.locator(":focus"), ["C"]);
  assert.equal(await box.inputValue(), "half typed");

  await tab.page.keyboard.press("Escape");
  await tab.showsTitles(["C", "New"]);
});

test("a later page keeps its place and its scroll position under changes", async () => {
  const titles = Array.from({ length: 50 }, (_, rank) => `Fault ${rank}`);
  const project = await projectOf("Top");
  await send(
    project,
    titles.map((title, rank) => error(title, { count: 60 - rank })),
  );
  const tab = await open(project, "stacks");
  await tab.live();
  await tab.link("Next").click();
  await tab.showsTitles(titles.slice(24, 49));
  await tab.page.evaluate(() => scrollTo(0, 500));

  await send(project, [error("Newcomer", { count: 999 })]);
  await api(`stacks/${await idOf(project, "Fault 48")}/mark-fixed`, "POST");

  await tab.showsTitles([...titles.slice(24, 48), "Fault 49"]);
  assert.equal(await tab.page.evaluate(() => scrollY), 500);
});

test("after a broken connection the page catches up", async () => {
  const project = await projectOf("A");
  const { tab, relay } = await openThroughRelay(project);
  await tab.showsTitles(["A"]);

  relay.cut = true;
  await relay.socket.close();
  await tab.page.getByText("Connecting").waitFor();
  await send(project, [error("Missed")]);
  relay.cut = false;

  await tab.showsTitles(["A", "Missed"]);
  await tab.live();
});

test("5,000 notifications in a burst cause a bounded number of requests", async () => {
  const project = await projectOf("A");
  const id = await idOf(project, "A");
  const { tab, relay } = await openThroughRelay(project, "?filter=");
  await tab.showsFigure("Events", "100");
  await eventually(() => tab.rows.locator("path[d^=M]").count(), 1);
  const readsAreBounded = watchReads(tab);

  // The server would coalesce these, so the relay sends them. The page must hold by itself too.
  for (let sent = 1; sent <= BURST; sent++) {
    const stacks = [{ id, status: "open", total_occurrences: 100 + sent, is_deleted: false }];
    const message = {
      type: "changes",
      project_id: project.id,
      stacks,
      more_stacks: false,
      analytics: true,
    };
    relay.socket.send(JSON.stringify(message));
  }
  await send(project, [error("After the burst")]);

  await tab.showsTitles(["A", "After the burst"]);
  readsAreBounded();
});

test("5,000 stacks that change at once come as a few messages", async () => {
  const project = await projectOf("A");
  const tab = await adminTab();
  const messages = [];
  tab.page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => messages.push(JSON.parse(payload))),
  );
  await tab.visit(`projects/${project.id}/stacks`);
  await tab.live();
  await tab.showsFigure("Stacks", "1");
  const readsAreBounded = watchReads(tab);
  const started = Date.now();

  await send(
    project,
    Array.from({ length: BURST }, (_, number) => error(`Fault ${number}`)),
  );

  await tab.showsFigure("Stacks", "5,001");
  readsAreBounded();
  const changes = messages.filter((message) => message.project_id === project.id);
  assert.ok(changes.length <= 3 + (Date.now() - started) / 1_000, `${changes.length} messages`);
  assert.ok(changes.some((message) => message.more_stacks));
});
