import { expect, test } from "vitest";
import { paced } from "@/lib/server/base/pace";

/** Whether the event loop turns after a step that costs `ms`. */
function letsOthersIn(ms) {
  let [clock, turned] = [0, false];
  function* steps() {
    setTimeout(() => {
      turned = true;
    });
    clock += ms;
    yield;
    return turned;
  }
  return paced(steps(), () => clock);
}

test("others are served after a long step, and quick work is never paused", async () => {
  expect(await letsOthersIn(30)).toBe(true);
  expect(await letsOthersIn(1)).toBe(false);
});
