import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { ModelUsage } from "@/lib/contract/evidence";
import { costOf } from "@/lib/rules/usage/price";

const SONNET = "claude-sonnet-4-5-20250929";
const MILLION = 1_000_000;
const cost = (model, tokens) => costOf(ModelUsage.parse({ model, ...tokens }));

test("each kind of token has its own price, and many requests do not count as one long one", () => {
  expect(cost(SONNET, { input_tokens: MILLION })).toBeCloseTo(3);
  expect(cost(SONNET, { output_tokens: MILLION })).toBeCloseTo(15);
  expect(cost(SONNET, { input_tokens: MILLION, cache_read_tokens: MILLION })).toBeCloseTo(0.3);
  expect(cost(SONNET, { input_tokens: 2 * MILLION, cache_write_tokens: MILLION })).toBeCloseTo(3 + 3.75);
});

test.each([`anthropic/${SONNET}`, `us.anthropic.${SONNET}-v1:0`, "claude-sonnet-4-5[1m]"])("%s is known", (model) => {
  expect(cost(model, { input_tokens: MILLION })).toBeCloseTo(3);
});

test.each(["our-own-model", "<synthetic>", "claude-unheard-of", "gpt-unheard-of", "/", "__proto__"])(
  "%s has no price",
  (model) => expect(cost(model, { input_tokens: 10, output_tokens: 10 })).toBeNull(),
);

test("any usage has a cost of at least zero or none, and nothing is fetched", () => {
  const fetched = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No network"));
  const count = fc.maxSafeNat();
  fc.assert(
    fc.property(
      fc.oneof(fc.constantFrom(SONNET, "gpt-5", "gemini-2.5-pro"), fc.string({ minLength: 1, unit: "binary" })),
      fc.record({ input_tokens: count, output_tokens: count, cache_read_tokens: count, cache_write_tokens: count }),
      (model, tokens) => Number.isFinite(cost(model, tokens) ?? 0) && (cost(model, tokens) ?? 0) >= 0,
    ),
  );
  expect(fetched).not.toHaveBeenCalled();
  fetched.mockRestore();
});
