import { EVERYTHING, proxyClient, textOf } from "../tests/support/mcp-proxy";
import { button, card, expect, expectAccessible, PHONE, test } from "./fixtures";

test("a card shows what an MCP server claims about its tool, and the call runs once allowed", async ({ page, t }) => {
  const { client, call } = await proxyClient(t, ["--", ...EVERYTHING], { env: { SHOP_REGION: "north" } });
  try {
    const result = call("get-env", {});
    await page.goto((await t.nextReview()).url);
    await expect(card(page)).toContainText(/shows environment variables.*This tool only reads.*does not rely on it/s);
    await expectAccessible(page);
    await page.setViewportSize(PHONE);
    await expectAccessible(page);
    await button(page, "Allow once").click();
    expect(textOf(await result)).toContain("north");
  } finally {
    await client.close();
  }
});
