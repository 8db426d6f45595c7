import { expect, onTestFinished, test } from "vitest";
import { runtime } from "@/lib/server/runtime";
import { setUp } from "../support/api-server";
import { commitment, report } from "../support/client";
import { mcpClient } from "../support/mcp";

test("a real client commits, reports, waits, is sent back, and asks", async () => {
  const t = await setUp();
  const { call } = await mcpClient(t);
  const run_id = "run";
  expect((await call("commit_step", { run_id, ...commitment("a") })).outcome).toBe("proceed");
  const { review_id, outcome } = await call("report_step", { run_id, ...report("a", { met_commitment: false }) });
  expect([outcome, (await call("wait_for_decision", { review_id, wait_seconds: 1 })).outcome]).toEqual([
    "pending",
    "pending",
  ]);
  const waiting = call("wait_for_decision", { review_id });
  await t.decide({ id: review_id }, "reorient", { note: "Use the copy" });
  expect(await waiting).toMatchObject({ outcome: "revise", message: "Use the copy" });
  expect((await call("commit_step", { run_id, ...commitment("a") })).attempt).toBe(2);

  const asked = await call("ask_person", { run_id, questions: [{ text: "Which?" }] });
  await t.decide({ id: asked.review_id }, "answer", { answers: [["That"]] });
  expect((await call("wait_for_decision", { review_id: asked.review_id })).answers).toEqual([["That"]]);
});

test("no tool decides, bad input is named, and another project's review is not found", async () => {
  const [t, other] = [await setUp(), await setUp()];
  const { client, call } = await mcpClient(t);
  const { tools } = await client.listTools();
  expect(tools.filter(({ inputSchema }) => "action" in inputSchema.properties)).toEqual([]);
  expect(tools.find(({ name }) => name === "commit_step").inputSchema.required.sort()).toEqual([
    "instruction",
    "interpretation",
    "run_id",
    "step_id",
  ]);
  expect((await call("commit_step", { run_id: "run", ...commitment("a", { hodl: true }) })).error).toContain("hodl");
  expect((await call("wait_for_decision", { review_id: (await other.drift("a")).id })).error).toContain("no review");
  expect((await t.agent.send("GET", "/mcp")).status).toBe(405);
});

test("every tool gives every hint, and only ticket tools on a server with GitHub reach outside", async () => {
  const { client } = await mcpClient(await setUp());
  async function toolsWith(hint) {
    const { tools } = await client.listTools();
    expect(tools.filter(({ annotations }) => typeof annotations[hint] !== "boolean")).toEqual([]);
    return tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name);
  }
  expect(await toolsWith("destructiveHint")).toEqual(["prune_snapshots", "clear_instructions"]);
  expect(await toolsWith("readOnlyHint")).not.toContain("wait_for_decision");
  expect(await toolsWith("idempotentHint")).not.toContain("pop_instruction");
  expect(await toolsWith("openWorldHint")).toEqual([]);

  const { github } = runtime();
  onTestFinished(() => void Object.assign(runtime(), { github }));
  Object.assign(runtime(), { github: () => Promise.reject(new Error("Listing tools asks GitHub nothing.")) });
  expect(await toolsWith("openWorldHint")).toEqual(["create_ticket", "write_handoff", "resume_handoff"]);
});
