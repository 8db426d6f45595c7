import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PolicyInput } from "@/lib/contract/policy";
import { replay } from "@/lib/rules/recovery/replay";

const onceForEachOrder = { max: 1, per: "order_id", window_seconds: 86_400 };
const toACardOrAccount = [{ arg: "payment_method_id", op: "matches", value: "^(credit_card|paypal|gift_card)_\\d+$" }];

const { rules } = PolicyInput.parse({
  rules: [
    ...["get_*", "find_*", "list_*", "think", "calculate", "transfer_to_human_agents"].map((tool) => ({
      effect: "allow",
      tool,
    })),
    { effect: "allow", tool: "*_order_items", when: toACardOrAccount, limit: onceForEachOrder },
    {
      effect: "allow",
      tool: "cancel_pending_order",
      when: [{ arg: "reason", op: "in", value: ["no longer needed", "ordered by mistake"] }],
      limit: onceForEachOrder,
    },
    { effect: "ask", tool: "modify_*_address" },
    { effect: "ask", tool: "modify_*_payment" },
  ],
});

const runs = readFileSync(join(process.env.SAMPLES_DIR, "retail-runs.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .map(({ id, calls }) => calls.map(({ tool, args, ok }) => ({ session: id, tool, args, success: ok })));
const calls = runs.flat();

const named = (list, pattern) => list.filter(({ tool }) => pattern.test(tool));
const ITEMS = /_order_items$/;

/** How many calls are about an order that an earlier one was about. */
const repeatsIn = (list) => list.length - new Set(list.map(({ args }) => args.order_id)).size;

// The benchmark resets its shop for each run, so each is replayed alone.
const held = runs.flatMap((run) => replay(run, rules).held);

test("under a shop's ten rules no read asks, and every change of address or payment does", () => {
  expect([rules.length, runs.length, calls.length]).toEqual([10, 102, 818]);
  expect(named(held, /^(get_|find_|list_|think$|calculate$)/)).toEqual([]);
  expect(named(held, /_(address|payment)$/)).toHaveLength(named(calls, /_(address|payment)$/).length);
  expect(held.map(({ reason }) => reason).sort()).toEqual([...Array(11).fill("over_limit"), ...Array(22).fill("rule")]);
});

test("a second change to an order's items asks, within a run and across runs", () => {
  const repeats = runs.reduce((sum, run) => sum + repeatsIn(named(run, ITEMS)), 0);
  expect(repeats).toBeGreaterThan(0);
  expect(named(held, ITEMS)).toHaveLength(repeats);
  expect(named(replay(calls, rules).held, ITEMS)).toHaveLength(repeatsIn(named(calls, ITEMS)));
});
