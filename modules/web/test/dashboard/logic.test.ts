import assert from "node:assert/strict";
import { test } from "node:test";
import { comparison, HEADLINES } from "../../src/app/analytics/metrics.ts";
import { complete } from "../../src/app/filters/completion.ts";
import { narrowed } from "../../src/app/filters/terms.ts";
import { duration, percent } from "../../src/app/format/numbers.ts";
import { Buckets } from "../../src/app/format/times.ts";
import { paced } from "../../src/app/live/pace.ts";
import { keepSelected } from "../../src/app/stacks/selection.ts";
import { splitStatus, withStatus } from "../../src/app/stacks/status-filter.ts";

/** Whole numbers below a bound, from a Lehmer generator. */
function dice(seed: number) {
  return (bound: number) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
}

test("a selected row that leaves a page stays, and the others are the fresh ones in order", () => {
  const roll = dice(7);
  const some = () => [..."abcdefgh"].filter(() => roll(3) > 0).map((id) => ({ id }));
  for (let round = 0; round < 500; round++) {
    const [earlier, fresh] = [some(), some().reverse()];
    const selected = new Set(some().map(({ id }) => id));

    const { body } = keepSelected(
      { body: earlier, links: {} },
      { body: fresh, links: {} },
      selected,
    );

    const left = earlier.filter(
      ({ id }) => selected.has(id) && fresh.every((row) => row.id !== id),
    );
    assert.deepEqual(
      body.filter((row) => !row.departed),
      fresh,
    );
    assert.deepEqual(
      body.filter((row) => row.departed).map(({ id }) => ({ id })),
      left,
    );
  }
});

test("paced work runs at once, then after each pause, and always after the last call", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const roll = dice(11);
  const runs: number[] = [];
  let now = 0;
  let lastCall = 0;
  const ask = paced(
    () => (runs.push(now) % 2 ? Promise.resolve() : Promise.reject(new Error())),
    100,
  );

  for (; now < 2_200; now++) {
    for (let calls = now < 2_000 && (now === 0 || roll(30) === 0) ? 50 : 0; calls > 0; calls--) {
      ask();
      lastCall = now;
    }
    await new Promise(setImmediate);
    t.mock.timers.tick(1);
  }

  assert.equal(runs[0], 0);
  assert.ok(runs.slice(1).every((time, before) => time - runs[before] >= 100));
  assert.ok(runs.at(-1) >= lastCall);
});

test("completion offers fields and fixed values, and nothing inside quotes", () => {
  const fields = [
    { name: "first_release", kind: "exact" },
    { name: "release", kind: "whole" },
    { name: "status", kind: "whole", values: ["open", "fixed"] },
    { name: "handled", kind: "flag" },
    { name: "tags.", kind: "prefix" },
  ];
  const offered = (typed: string) =>
    complete(typed.replace("|", ""), typed.indexOf("|"), fields).map(
      ({ text, caret }) => `${text.slice(0, caret)}|${text.slice(caret)}`,
    );

  assert.deepEqual(offered("a (-REL|"), ["a (-release:|", "a (-first_release:|"]);
  assert.deepEqual(offered("sta|x:open b"), ["status:|open b"]);
  assert.deepEqual(offered("status:f| b"), ["status:fixed |b"]);
  assert.deepEqual(offered("handled:|"), ["handled:true |", "handled:false |"]);
  assert.deepEqual(offered("tag|"), ["tags.|"]);
  assert.deepEqual(offered('message:"a \\" rel|'), []);
  assert.deepEqual(offered("release:|"), []);
});

test("a typed filter cannot reach the conditions that were clicked", () => {
  assert.equal(narrowed("a OR b", ["c"]), "(a OR b) c");
  assert.equal(narrowed('a:")" OR b:/[)]/ OR \\)', ["c"]), '(a:")" OR b:/[)]/ OR \\)) c');
  assert.equal(narrowed("a) OR (b", ["c"]), "a) OR (b c");
});

test("the last bucket of a chart ends by the zone's calendar", () => {
  const rangeOf = (start: string, interval: string) =>
    new Buckets([start], interval, "Europe/Berlin").range(0, 0);

  assert.equal(
    rangeOf("2026-03-28T23:00:00Z", "P1D"),
    "2026-03-28T23:00:00Z..2026-03-29T22:00:00Z",
  );
  assert.equal(
    rangeOf("2026-02-01T00:00:00+01:00", "month"),
    "2026-01-31T23:00:00Z..2026-02-28T23:00:00Z",
  );
  assert.equal(rangeOf("2026-03-29T00:00:00Z", "6h"), "2026-03-29T00:00:00Z..2026-03-29T06:00:00Z");
});

test("a chart has the buckets of a longer compared range, but a drag keeps to its own", () => {
  const rows = [
    { bucket: "2020-11-30T00:00:00Z", previous: { bucket: "2020-10-30T00:00:00Z" } },
    { bucket: null, previous: { bucket: "2020-10-31T00:00:00Z" } },
  ];
  const buckets = Buckets.ofRows(rows, "day", "UTC");

  assert.equal(buckets.label(0), "Mon 30 Nov 2020 vs. Fri 30 Oct 2020");
  assert.equal(buckets.label(1), "Sat 31 Oct 2020");
  assert.equal(buckets.range(0, 1), "2020-11-30T00:00:00Z..2020-12-01T00:00:00Z");
});

test("figures are never rounded into a falsehood", () => {
  assert.deepEqual([0, 0.0001, 0.5, 0.9999, 1].map(percent), [
    "0.0%",
    "<0.1%",
    "50.0%",
    ">99.9%",
    "100.0%",
  ]);
  assert.deepEqual([59.6, 3_599.6, null].map(duration), ["1m 0s", "1h 0m", "–"]);
});

test("a rate is compared by points, and a count by its share", () => {
  assert.deepEqual(comparison(HEADLINES.visitors, 150, 100), {
    note: "+50% from 100",
    tone: "good",
  });
  assert.deepEqual(comparison(HEADLINES.bounce_rate, 0.5, 0.4), {
    note: "+10 pt from 40.0%",
    tone: "bad",
  });
  assert.deepEqual(comparison(HEADLINES.visitors, 5, 0), { note: "from 0" });
});

test("taking the status out of a filter never changes what the filter means", () => {
  const roll = dice(16);
  const PIECES = ["hidden:false", "status:fixed", "a", "OR", "AND", "(b", "c)", "(d OR e)", "-f"];
  for (let round = 0; round < 500; round++) {
    const filter = Array.from({ length: roll(5) }, () => PIECES[roll(PIECES.length)]).join(" ");
    const { status, typed } = splitStatus(filter);
    assert.equal(withStatus(status, typed), filter);
  }
  const loose = "hidden:false a OR b";
  assert.deepEqual(splitStatus(loose), { status: "", typed: loose });
  assert.deepEqual(splitStatus("hidden:false (a OR b)"), {
    status: "hidden:false",
    typed: "a OR b",
  });
});
