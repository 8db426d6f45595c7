import { expect, test } from "vitest";
import { createFairShare } from "@/lib/server/base/fair-share";

test("a caller rests after costly work, even work that failed, and nobody else does", () => {
  let time = 0;
  const share = createFairShare(() => time);
  share.charge("quick", () => (time += 1));
  const failSlowly = () => {
    time += 100;
    throw new Error("Refused");
  };
  expect(() => share.charge("slow", failSlowly)).toThrow("Refused");
  time += 299;
  expect(["quick", "slow"].map(share.isResting)).toEqual([false, true]);
  time += 1;
  expect(share.isResting("slow")).toBe(false);
});
