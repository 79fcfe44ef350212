import { api, newProject } from "../server.ts";

export const HOUR = 3_600_000;
export const ago = (millis: number) => new Date(Date.now() - millis).toISOString();

/** An event of the stack with this title. */
export function error(title: string, fields = {}, data = {}) {
  const stack = { title, signature_data: { title } };
  return { type: "error", message: title, ...fields, data: { "@stack": stack, ...data } };
}

export async function send(project, events: object[], route = "events") {
  await project.call(route, "POST", events);
  await api("flush", "POST");
}

export async function projectWith(events: object[]) {
  const project = await newProject();
  await send(project, events);
  return project;
}

/** Stacks that rank in the order of their titles. */
export function projectOf(...titles: string[]) {
  return projectWith(titles.map((title, rank) => error(title, { count: 100 - 10 * rank })));
}

export async function storedStatuses(project) {
  return (await project.read("stack-rollups")).map(({ status }) => status);
}

export async function idOf(project, title: string) {
  return (await project.read("stacks?limit=100")).find((stack) => stack.title === title).id;
}

/** Makes it when it is first needed, for tests that only read it. */
export function shared<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T>;
  return () => (made ??= make());
}

/**
 * Forty visitors view a product, the first 30 from Google and the others directly. Every second one
 * fills a cart, every fifth of those buys for 25, and every tenth visitor meets an error.
 */
export const shop = shared(async () => {
  const project = await newProject();
  const tracked = [];
  const errors = [];
  for (let number = 0; number < 40; number++) {
    const visitor = `visitor-${number}`;
    const at = (minute: number) => ({ visitor, date: ago(HOUR - minute * 60_000) });
    const referrer = number < 30 ? "https://www.google.com/" : undefined;
    tracked.push({ ...at(0), name: "pageview", url: "https://shop.example/lamp", referrer });
    if (number % 2 === 0)
      tracked.push({ ...at(2), name: "pageview", url: "https://shop.example/cart" });
    if (number % 10 === 0) tracked.push({ ...at(3), name: "purchase", values: { amount: 25 } });
    if (number % 10 === 1)
      errors.push(
        error("Lamp is broken", { date: at(1).date }, { "@user": { identity: visitor } }),
      );
  }
  await project.call("goals", "POST", { name: "Bought", event: "purchase", value: "amount" });
  await send(project, tracked, "track");
  await send(project, errors);
  return project;
});
