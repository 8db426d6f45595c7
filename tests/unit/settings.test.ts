import { expect, test } from "vitest";
import { createRateLimiter } from "@/lib/api/rate-limit";
import { isLocalProof, makeLocalProof } from "@/lib/install/local-proof";
import { readSettings } from "@/lib/install/settings";

test.each([
  ["DATABASE_URL", "mysql://x"],
  ["HOLDPOINT_URL", "holdpoint.example"],
  ["HOLDPOINT_URL", "https://example.com/holdpoint"],
  ["HOLDPOINT_SECRET", "short"],
  ["HOLDPOINT_MODEL_HEADERS", "X-Team: shop"],
  ["HOLDPOINT_MODEL_HEADERS", '{"X Team": "shop"}'],
  ["HOLDPOINT_RATE_LIMIT", "fast"],
])("a bad %s is named", (name, value) => expect(() => readSettings({ [name]: value })).toThrow(name));

test("one string cannot be both the agents' key and the admin's token", () => {
  const both = "x".repeat(32);
  expect(() => readSettings({ HOLDPOINT_INIT_ADMIN_TOKEN: both, HOLDPOINT_INIT_AGENT_KEY: both })).toThrow(
    /must differ/,
  );
});

test("a proof of the secret lasts a minute, and fits no other secret", () => {
  const proof = makeLocalProof("one", 0);
  expect([
    isLocalProof(proof, "one", 59_000),
    isLocalProof(proof, "one", 61_000),
    isLocalProof(proof, "two", 0),
  ]).toEqual([true, false, false]);
});

test("one caller's flood is refused, refills, and leaves others alone", () => {
  let now = 0;
  const take = createRateLimiter(2, () => now);
  take("a");
  take("a");
  expect(() => take("a")).toThrow(/2 requests a second/);
  expect(() => take("b")).not.toThrow();
  now = 500;
  expect(() => take("a")).not.toThrow();
});
