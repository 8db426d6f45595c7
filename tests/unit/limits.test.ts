import fc from "fast-check";
import { expect, test } from "vitest";
import { Rule } from "@/lib/contract/policy";
import { readCalls } from "@/lib/formats/call-list";
import { countedBy } from "@/lib/rules/policy/limits";
import { Tally } from "@/lib/rules/policy/tally";
import { assess, routeAlone } from "@/lib/rules/recovery/assess";
import { replay } from "@/lib/rules/recovery/replay";
import "../support/seed";

const limited = (limit, more = {}) =>
  Rule.parse({ effect: "allow", tool: "refund", limit: { window_seconds: 60, ...limit }, ...more });

function shop(...rules) {
  const tally = new Tally();
  const play = (args, second = 0, tool = "refund") =>
    routeAlone(assess({ tool, args }, { agent: "", rules }), rules, { tally, at: new Date(second * 1_000) });
  return { play, passes: (...given) => play(...given).verdict.route === "allow" };
}

test("a call passes exactly if its customer's window has room for it", () => {
  const call = fc.record({ cents: fc.nat(60), customer: fc.constantFrom("a", "b"), wait: fc.nat(30) });
  const property = fc.property(fc.array(call, { maxLength: 30, size: "max" }), (calls) => {
    const { passes } = shop(limited({ max: 1, sum: "amount", per: "customer" }));
    const passed = [];
    let now = 0;
    for (const { cents, customer, wait } of calls) {
      now += wait;
      const inWindow = passed.filter((each) => each.customer === customer && each.at > now - 60);
      const fits = inWindow.reduce((sum, each) => sum + each.cents, cents) <= 100;
      expect(passes({ amount: cents / 100, customer }, now)).toBe(fits);
      if (fits) passed.push({ cents, customer, at: now });
    }
  });
  fc.assert(property, { numRuns: 50 });
});

test("no other allow rule gets round a limit, which also holds a tool that only reads", () => {
  const { play } = shop({ effect: "allow", tool: "*" }, limited({ max: 1 }, { tool: "Read" }));
  const reasons = [1, 2].map(() => play({ file_path: "a.txt" }, 0, "Read").verdict.reason);
  expect(reasons).toEqual(["routine", "over_limit"]);
});

test("a negative amount makes no room", () => {
  const { passes } = shop(limited({ max: 10, sum: "amount" }, { when: [{ arg: "amount", op: "gte", value: -50 }] }));
  expect([10, -10, 1].map((amount) => passes({ amount }))).toEqual([true, true, false]);
});

test("two windows on one rule each hold, and a call counts once in both", () => {
  const { passes } = shop(limited({ max: 2 }), limited({ max: 3, window_seconds: 600 }));
  expect([0, 1, 2, 70, 71, 700].map((second) => passes({}, second))).toEqual([true, true, false, true, false, true]);
});

test("a call that is played out of order counts at its own time", () => {
  const { passes } = shop(limited({ max: 1 }));
  expect([500, 100, 130, 510, 600].map((second) => passes({}, second))).toEqual([true, true, false, false, true]);
});

test("a count is named by what its rule matches, however that is written", () => {
  const when = [
    { arg: "amount", op: "lte", value: 50 },
    { arg: "currency", op: "in", value: ["EUR", "USD"] },
  ];
  const respelled = [
    { ...when[1], value: ["USD", "EUR"] },
    { ...when[0], value: "50.00" },
  ];
  const name = countedBy(limited({ max: 1 }, { when }));
  expect(countedBy(limited({ max: 9, window_seconds: 5 }, { when: respelled, tool: "Refund", note: "a" }))).toBe(name);
  expect(countedBy(limited({ max: 1 }, { when: [when[0]] }))).not.toBe(name);
});

test("a replay counts across sessions, by the recorded times", () => {
  const lines = ["00:00", "00:30", "01:01"].map((time, session) =>
    JSON.stringify({ session: `${session}`, tool: "refund", timestamp: `2026-01-01T10:${time}Z` }),
  );
  const { calls } = readCalls(Buffer.from(lines.join("\n")), "calls.jsonl");
  expect(replay(calls, [limited({ max: 1 })]).held).toMatchObject([{ session: "1", reason: "over_limit" }]);
});
