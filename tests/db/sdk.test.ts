import { expect, onTestFinished, test, vi } from "vitest";
import { Holdpoint, StoppedError } from "@/sdk";
import { setUp } from "../support/api-server";
import { commitment } from "../support/client";
import { forward, localServer } from "../support/local-server";

const start = (t, options = {}) => new Holdpoint({ url: t.url, key: t.key, ...options }).run("run");
const done = (actual_output) => ({ actual_output, met_commitment: true });
const missed = (actual_output) => ({ actual_output, met_commitment: false });
const answering = (t, ...decision) => ({ onWaiting: (review) => void t.decide(review, ...decision) });

async function serve(handler) {
  const server = await localServer(handler);
  onTestFinished(server.close);
  return server.url;
}

test("a step is done again with the correction, and a replay returns its output without the work", async () => {
  const t = await setUp();
  const work = vi.fn(({ correction }) => (correction ? done({ correction, id: 9007199254740993n }) : missed("oops")));
  const output = await (await start(t)).step(commitment("a"), work, answering(t, "reorient", { note: "Less" }));
  expect(output).toEqual({ correction: "Less", id: 9007199254740993n });
  expect(await (await start(t)).step(commitment("a", { interpretation: "Reworded" }), work)).toEqual(output);
  expect(work).toHaveBeenCalledTimes(2);
});

test("attempts are limited", async () => {
  const t = await setUp();
  const work = vi.fn(() => missed("oops"));
  const step = (await start(t)).step(commitment("a"), work, {
    maxAttempts: 2,
    ...answering(t, "reorient", { note: "No" }),
  });
  await expect(step).rejects.toMatchObject({ code: "attempts_exhausted" });
  expect(work).toHaveBeenCalledTimes(2);
});

test("a stop throws, and so does every later step", async () => {
  const t = await setUp();
  const run = await start(t);
  await expect(run.step(commitment("a"), () => missed(""), answering(t, "stop", { note: "Enough" }))).rejects.toThrow(
    /Enough/,
  );
  const work = vi.fn();
  for (const step of ["a", "b"]) await expect(run.step(commitment(step), work)).rejects.toBeInstanceOf(StoppedError);
  expect(work).not.toHaveBeenCalled();
});

test("a held plan that nobody answers never starts", async () => {
  const t = await setUp();
  const work = vi.fn();
  await expect((await start(t)).step(commitment("a", { hold: true, timeout_seconds: 1 }), work)).rejects.toThrow(
    /expired/,
  );
  expect(work).not.toHaveBeenCalled();
});

test("a replay after an expiry asks again instead of working again", async () => {
  const t = await setUp();
  await t.lapse(await t.drift("a"));
  const work = vi.fn();
  expect(await (await start(t)).step(commitment("a"), work, answering(t, "continue"))).toBe("Did a");
  expect(work).not.toHaveBeenCalled();
});

test("a replay after a crash in the second attempt still has the correction", async () => {
  const t = await setUp();
  await t.decide(await t.drift("a"), "reorient", { note: "Less" });
  await t.pre("a", { attempt: 2 });
  expect(
    await (await start(t)).step(commitment("a"), ({ attempt, correction }) => done([attempt, correction])),
  ).toEqual([2, "Less"]);
});

test("a reworded plan does not inherit the yes to the old one", async () => {
  const t = await setUp();
  await t.decide((await t.pre("a", { hold: true })).review, "continue");
  const work = vi.fn();
  await expect(
    (await start(t)).step(commitment("a", { hold: true, approach: "Bolder" }), work, answering(t, "stop")),
  ).rejects.toBeInstanceOf(StoppedError);
  expect(work).not.toHaveBeenCalled();
});

test("work that throws is shown to a person, and still throws if they let it pass", async () => {
  const t = await setUp();
  const run = await start(t);
  await expect(
    run.step(commitment("a"), () => Promise.reject(new Error("Disk full")), answering(t, "continue")),
  ).rejects.toThrow("Disk full");
  expect(await run.step(commitment("a"), () => done("Second time"))).toBe("Second time");
});

test("an oversized output is recorded cut, and never replayed as if whole", async () => {
  const t = await setUp();
  const run = await start(t);
  expect(await run.step(commitment("a"), () => done("x".repeat(9_000_000)))).toHaveLength(9_000_000);
  await expect(run.step(commitment("a"), vi.fn())).rejects.toMatchObject({ code: "output_not_kept" });
});

test("a question returns its answers", async () => {
  const t = await setUp();
  const asked = (await start(t)).ask(
    { request_id: "q", questions: [{ text: "Which?" }] },
    answering(t, "answer", { answers: [["B"]] }),
  );
  expect((await asked).answers).toEqual([["B"]]);
});

test("a signal ends a wait", async () => {
  const t = await setUp();
  const controller = new AbortController();
  const options = {
    signal: controller.signal,
    onWaiting: () => setTimeout(() => controller.abort(new Error("Bored")), 50),
  };
  await expect((await start(t)).step(commitment("a"), () => missed(""), options)).rejects.toThrow("Bored");
});

test("when every other reply is lost after its write, there is still one attempt and one review", async () => {
  const t = await setUp();
  let count = 0;
  const url = await serve((request, response) =>
    forward(t.url, request, (reply) =>
      count++ % 2 ? reply.pipe(response.writeHead(reply.statusCode)) : response.destroy(),
    ),
  );
  const work = vi.fn(() => missed("once"));
  expect(await (await start(t, { url })).step(commitment("a"), work, answering(t, "continue"))).toBe("once");
  expect([
    work.mock.calls.length,
    (await t.events("step.pre")).length,
    (await t.events("review.opened")).length,
  ]).toEqual([1, 1, 1]);
});

test.each([
  ["a page of HTML", 200, "<html>", "unreadable_reply"],
  ["a 500", 500, "oops", "unreachable"],
  ["an outcome from the future", 200, '{"outcome":"maybe"}', "stopped"],
  ["an empty object", 200, "{}", "stopped"],
])("%s is never a yes", async (_, status, text, code) => {
  const url = await serve((request, response) => {
    if (request.method === "PUT") response.end('{"id":"run"}');
    else if (request.method === "GET") response.writeHead(404).end('{"code":"not_found","detail":"None"}');
    else response.writeHead(status).end(text);
  });
  const work = vi.fn();
  await expect((await start({ url, key: "k" }, { retryForMs: 100 })).step(commitment("a"), work)).rejects.toMatchObject(
    { code },
  );
  expect(work).not.toHaveBeenCalled();
});

test("a plan that was approved does not start once the run is stopped", async () => {
  const t = await setUp();
  const url = await serve(async (request, response) => {
    if (request.url.includes("wait=")) {
      await t.decide(await t.nextReview(), "continue");
      await t.admin.post("/runs/run/stop");
    }
    forward(t.url, request, (reply) => reply.pipe(response.writeHead(reply.statusCode)));
  });
  const work = vi.fn();
  await expect((await start(t, { url })).step(commitment("a", { hold: true }), work)).rejects.toBeInstanceOf(
    StoppedError,
  );
  expect(work).not.toHaveBeenCalled();
});

test("a replay knows an accepted attempt whose instruction took in the correction", async () => {
  const t = await setUp();
  const reworded = ({ correction }) => commitment("a", { instruction: `Do it. ${correction}` });
  const work = vi.fn(({ correction }) => (correction ? done("right") : missed("wrong")));
  await (await start(t)).step(reworded, work, answering(t, "reorient", { note: "Less" }));
  expect([await (await start(t)).step(reworded, work), work.mock.calls.length]).toEqual(["right", 2]);
});

test.each([
  ["a Set", new Set(["a"])],
  ["a Map", new Map([["a", 1]])],
  ["NaN", Number.NaN],
  ["Infinity", Number.POSITIVE_INFINITY],
  ["an invalid Date", new Date("never")],
  ["a pattern", /a/],
  ["a function", () => {}],
  ["a hole in a list", undefined],
])("%s in a call's arguments is refused by its place, and opens no card", async (_, value) => {
  const t = await setUp();
  const [run, pay] = [await start(t), vi.fn()];
  const args = { order: { lines: [value] } };
  for (const call of [() => run.guard("pay", args, pay), () => run.propose({ call_id: "a", tool: "pay", args })])
    await expect(call()).rejects.toMatchObject({ code: "refused", message: expect.stringContaining("order.lines.0") });
  expect([pay.mock.calls, (await t.admin.get("/reviews")).items]).toEqual([[], []]);
});

test("a guarded function gets its BigInts, large numbers and Dates as such, also after an edit", async () => {
  const t = await setUp();
  const run = await start(t);
  const given = () => ({ cents: 5n, wei: 1e18, at: new Date("2030-01-31T09:00:00Z") });
  async function guard(decision) {
    const args = given();
    const result = run.guard("pay", args, (allowed) => allowed).catch(({ message }) => message);
    const card = await t.nextReview();
    // What the caller changes while the card waits does not run.
    args.at.setFullYear(1999);
    await t.decide(card, decision ? "edit" : "continue", { edits: decision && { ...card.request.args, ...decision } });
    expect(card.request.preview).toBe("As proposed, the tool gets at as the Date 2030-01-31T09:00:00.000Z.");
    return result;
  }
  expect(await guard()).toEqual(given());
  expect(await guard({ cents: 7 })).toEqual({ ...given(), cents: 7n });
  for (const at of ["2030-02-30T09:00:00Z", "2030-01-31T09:00"]) expect(await guard({ at })).toContain("is not a date");
});

test("a gate's facts and a step's output say NaN and Set where JSON would say null and {}", async () => {
  const t = await setUp();
  const run = await start(t);
  const facts = { loss: Number.NaN, skipped: new Set(["a"]) };
  const { review } = await run.gate({ stage: "train", stage_output: "Done", facts }, answering(t, "approve"));
  await run.step(commitment("a"), () => done(facts));
  const shown = { loss: "NaN", skipped: "Set(1) { 'a' }" };
  expect([review.request.facts, (await run.getStep("a")).post.actual_output]).toEqual([shown, shown]);
});
