import assert from "node:assert/strict";
import { test } from "node:test";
import { url } from "../server.ts";
import { error, idOf, projectOf, send } from "./data.ts";
import { tabOf } from "./tab.ts";

function firstMessage(page, project) {
  return page.evaluate(
    (address) =>
      new Promise((resolve) => {
        const socket = new WebSocket(address);
        socket.addEventListener("message", ({ data }) => resolve(JSON.parse(data).type));
        socket.addEventListener("close", () => resolve("refused"));
      }),
    `${url.replace("http", "ws")}/api/v2/projects/${project.id}/live`,
  );
}

test("a viewer is refused another project, over HTTP and over the socket", async () => {
  const [own, other] = [await projectOf("Own"), await projectOf("Secret")];
  const secretId = await idOf(other, "Secret");
  const tab = await tabOf("viewer", own);
  const pushed: string[] = [];
  tab.page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => pushed.push(payload)),
  );
  const statusOf = (path: string) =>
    tab.page.evaluate(async (target) => (await fetch(target)).status, `${url}/api/v2/${path}`);

  await tab.visit(`projects/${other.id}/stacks`);
  await tab.page.getByRole("heading", { name: "Not found" }).waitFor();
  assert.equal(await statusOf(`projects/${own.id}/stack-rollups`), 200);
  for (const path of [
    `projects/${other.id}/stack-rollups`,
    `projects/${other.id}/analytics/summary`,
    `stacks/${secretId}`,
  ]) {
    assert.equal(await statusOf(path), 404, path);
  }
  assert.deepEqual(
    [await firstMessage(tab.page, own), await firstMessage(tab.page, other)],
    ["ready", "refused"],
  );

  await tab.link("Go to your projects").click();
  await tab.live();
  await send(other, [error("Secret")]);
  await send(own, [error("Later")]);
  await tab.showsTitles(["Own", "Later"]);
  const projectsPushed = new Set(pushed.flatMap((message) => JSON.parse(message).project_id ?? []));
  assert.deepEqual([...projectsPushed], [own.id]);
});

test("a viewer can change nothing, and finds the project gone once they are removed", async () => {
  const project = await projectOf("A");
  const tab = await tabOf("viewer", project);
  await tab.visit(`projects/${project.id}/stacks`);
  await tab.showsTitles(["A"]);
  await tab.live();

  assert.equal(await tab.page.getByRole("checkbox").count(), 0);
  const headers = { "X-CSRF-Token": tab.csrfToken };
  const change = await tab.page.request.post(
    `${url}/api/v2/stacks/${await idOf(project, "A")}/mark-fixed`,
    { headers },
  );
  assert.equal(change.status(), 403);

  await project.call(`members/${tab.account.id}`, "DELETE");
  await tab.link("Manage stacks").click();
  await tab.page.getByRole("heading", { name: "Not found" }).waitFor();
});
