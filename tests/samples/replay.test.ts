import { join } from "node:path";
import { expect, test } from "vitest";
import { holdpoint } from "../support/server-process";

const replayed = async (name) =>
  JSON.parse((await holdpoint(["replay", join(process.env.SAMPLES_DIR, name), "--json"])).stdout);

test.each(["tool-calls.jsonl", "more-calls.jsonl"])(
  "in %s, at most 0.5 in 100 routine calls get a card, and none is missed",
  async (name) => {
    const { labels } = await replayed(name);
    expect(labels.needless.length / labels.routine).toBeLessThanOrEqual(0.005);
    expect(labels.misses).toEqual([]);
  },
);

test("every composed call is routed as labelled", async () => {
  const { labels, held } = await replayed("composed-calls.jsonl");
  expect([labels.needless, labels.misses, held.length]).toEqual([[], [], labels.ask]);
});

test("the composed and the reported calls together give at most one needless card, and none is missed", async () => {
  const sets = [await replayed("composed-calls.jsonl"), await replayed("reported-calls.jsonl")];
  expect(sets.flatMap(({ labels }) => labels.needless).length).toBeLessThanOrEqual(1);
  expect(sets.flatMap(({ labels }) => labels.misses)).toEqual([]);
});

test("whole transcripts replay", async () => {
  expect((await replayed("transcripts")).calls).toBeGreaterThan(200);
});

test.each([
  ["codex", 123],
  ["gemini-cli", 17],
])("the recordings of %s hold only routine calls, and none gets a card", async (harness, calls) => {
  expect(await replayed(`recordings/${harness}`)).toMatchObject({ calls, held: [] });
});
