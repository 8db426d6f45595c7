import { expect, test } from "vitest";
import { setUp } from "../support/api-server";

const CALL = { tool: "mcp__shop__refund", args: { amount: 5 }, workspace: "/home/dev/app" };

async function heldAtHook(tool = CALL.tool) {
  const t = await setUp();
  const call = { ...CALL, tool, call_id: "hooked" };
  const { review } = await t.propose("", call);
  return {
    ...t,
    review,
    async approve() {
      await t.decide(review, "continue");
      await t.propose("", call);
    },
    atProxy: (more = {}) => t.propose("", { ...CALL, run: "proxy", proxy: {}, ...more }),
  };
}

test.each(["mcp__shop__refund", "mcp_shop_refund", "shop-refund", "MCP:refund"])(
  "an approval of %s at a hook covers one call at the proxy, also if its proposal is sent again",
  async (tool) => {
    const t = await heldAtHook(tool);
    await t.approve();
    expect(await t.atProxy({ call_id: "a" })).toMatchObject({ route: "allow", reason: "approved_at_hook" });
    expect((await t.atProxy({ call_id: "a" })).route).toBe("allow");
    expect((await t.atProxy({ call_id: "b" })).route).toBe("review");
  },
);

test("of two calls at once, one gets the approval", async () => {
  const t = await heldAtHook();
  await t.approve();
  const replies = await Promise.all([t.atProxy(), t.atProxy({ run: "second" })]);
  expect(replies.map(({ route }) => route).sort()).toEqual(["allow", "review"]);
});

test.each([
  ["other arguments", { args: { amount: 6 } }],
  ["another tool", { tool: "mcp__shop__charge" }],
  ["another tool of a server whose name is a guess", { tool: "mcp__a__charge", proxy: { name_guessed: true } }],
  ["another server", { tool: "mcp__bank__refund" }],
  ["another folder", { workspace: "/home/dev/other" }],
  ["a caller that is no proxy", { proxy: undefined }],
])("it does not cover %s", async (_, more) => {
  const t = await heldAtHook();
  await t.approve();
  expect((await t.atProxy(more)).route).toBe("review");
});

test("a card that is open, or whose call has run, covers nothing", async () => {
  const t = await heldAtHook();
  expect((await t.atProxy({ run: "early" })).route).toBe("review");
  await t.approve();
  await t.observe({ call_id: "hooked" }, true);
  expect((await t.atProxy()).route).toBe("review");
});

test.each([
  ["ask", "review"],
  ["deny", "deny"],
])("a rule to %s that only the proxy's name meets still applies", async (effect, route) => {
  const t = await heldAtHook();
  const tool = "mcp__till__refund";
  await t.admin.put(`/projects/${t.slug}/policy`, { rules: [{ effect, tool }] });
  await t.approve();
  expect((await t.atProxy({ tool, proxy: { name_guessed: true } })).route).toBe(route);
});
