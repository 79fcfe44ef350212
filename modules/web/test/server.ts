// The server under test. WebTests starts it, and names it in the environment.
import assert from "node:assert/strict";

export const url = process.env.STACKROLL_URL ?? "";
assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/, "Run these tests with scripts/test");

export async function api(path: string, method = "GET", body?: unknown) {
  const response = await fetch(`${url}/api/v2/${path}`, {
    method,
    headers: { Authorization: `Bearer ${process.env.STACKROLL_TOKEN}` },
    body: typeof body === "string" || body === undefined ? body : JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, text);
  return text && JSON.parse(text);
}

export async function newProject() {
  const project = await api("projects", "POST", { name: "Shop" });
  const call = (path: string, method?: string, body?: unknown) =>
    api(`projects/${project.id}/${path}`, method, body);
  const read = async (path: string) => {
    await api("flush", "POST");
    return call(path);
  };
  return {
    ...project,
    call,
    read,
    /** Each stack as its total and its title, in order. */
    stacks: async () =>
      (await read("stack-rollups")).map((row) => `${row.total} ${row.title}`).sort(),
  };
}

const PATIENCE_MILLIS = 30_000;

/** A browser sends in the background, so what it sent may take a moment to arrive. */
export async function eventually(read: () => Promise<unknown>, expected: unknown) {
  for (const deadline = Date.now() + PATIENCE_MILLIS; ;) {
    const actual = await read();
    try {
      return assert.deepEqual(actual, expected);
    } catch (difference) {
      if (Date.now() > deadline) throw difference;
    }
    await new Promise((resume) => setTimeout(resume, 50));
  }
}
