import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readTranscript } from "@/lib/formats/transcript";
import { blocksOf, textOf } from "@/lib/formats/transcript-lines";
import { hookOf } from "../support/claude-code";
import { newProject } from "../support/client";
import { startServer } from "../support/server-process";
import { tempFolder } from "../support/storage";

const FOLDER = join(process.env.SAMPLES_DIR, "transcripts");

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

/** The events that Claude Code would have sent while it wrote this transcript. */
async function play(text, { attempts, details }, hook) {
  const transcript_path = join(tempFolder(), "session.jsonl");
  const send = (name, fields = {}) => hook(name, { transcript_path, cwd: details.workspace, ...fields });
  const calls = new Map();
  let working = false;
  await send("SessionStart", { source: "startup" });
  for (const raw of text.trim().split("\n")) {
    const line = JSON.parse(raw);
    const prompt = attempts.find(({ step_id }) => step_id === line.uuid);
    if (prompt && working) await send("Stop");
    if (prompt) await send("UserPromptSubmit", { prompt: prompt.pre.instruction });
    working = Boolean(prompt) || (working && !textOf(line.message?.content).startsWith("[Request interrupted"));
    appendFileSync(transcript_path, `${raw}\n`);
    for (const block of blocksOf(line.message?.content)) {
      if (block.type === "tool_use" && !calls.has(block.id)) {
        calls.set(block.id, {
          tool_name: block.name,
          tool_input: block.input,
          tool_use_id: block.id,
          cwd: line.cwd,
          agent_id: line.isSidechain ? "sub" : undefined,
        });
        const { permissionDecision, permissionDecisionReason } = (await send("PreToolUse", calls.get(block.id))) ?? {};
        // One recording does run a build for the fourth time without a change.
        if (permissionDecision === "deny") expect(permissionDecisionReason).toContain("has failed 3 times");
      } else if (block.type === "tool_result" && calls.has(block.tool_use_id)) {
        const result = {
          ...calls.get(block.tool_use_id),
          [block.is_error ? "error" : "tool_response"]: textOf(block.content),
        };
        expect(
          (await send(block.is_error ? "PostToolUseFailure" : "PostToolUse", result))?.systemMessage,
        ).toBeUndefined();
      }
    }
  }
  if (working) await send("Stop");
  await send("SessionEnd");
}

test.each(readdirSync(FOLDER))(
  "%s, played through the hook, gives the timeline that importing it does",
  async (name) => {
    const t = await newProject(server.url);
    const text = readFileSync(join(FOLDER, name), "utf8");
    const history = readTranscript(text);
    const asked = new Set();
    const supervisor = setInterval(async () => {
      for (const review of (await t.admin.get("/reviews?status=pending")).items) {
        asked.add(review.id);
        await t.admin.send("POST", `/reviews/${review.id}/decision`, { action: review.actions[0], note: "Go on" });
      }
    }, 200);
    await play(text, history, hookOf(t, { env: { CLAUDE_PROJECT_DIR: history.details.workspace } })).finally(() =>
      clearInterval(supervisor),
    );

    const steps = (await t.agent.get("/runs/run/trail")).items;
    expect(steps.map(({ pre }) => [pre.instruction, pre.interpretation])).toEqual(
      history.attempts.map(({ pre }) => [pre.instruction, pre.interpretation]),
    );
    for (const [index, { post }] of steps.entries())
      expect(post.actual_output).toContain(history.attempts[index].post?.actual_output ?? "");
    expect(
      (await t.agent.get("/runs/run/call-log?limit=500")).items.map(({ call_id, ok }) => [call_id, ok]).sort(),
    ).toEqual(history.calls.map(({ call_id, success }) => [call_id, success ?? null]).sort());
    expect(asked.size).toBeLessThan(3 + history.calls.length / 10);
  },
  300_000,
);
