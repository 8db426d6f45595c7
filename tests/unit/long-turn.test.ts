import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTurn } from "@/cli/harnesses/claude-code/transcript";
import { tempFolder } from "../support/storage";

test("a turn of more than 16 MiB still gives all of its usage", () => {
  const since = Date.now();
  const line = (type, message) => JSON.stringify({ type, sessionId: "run", timestamp: new Date(since), message });
  const round = (id) => [
    line("assistant", { id, model: "a-model", content: "Working", usage: { input_tokens: 100 } }),
    line("user", { content: [{ type: "tool_result", tool_use_id: id, content: "x".repeat(2 ** 20) }] }),
  ];
  const rounds = Array.from({ length: 18 }, (_, index) => round(`m${index}`));
  const path = join(tempFolder(), "run.jsonl");
  writeFileSync(path, [line("user", { content: "Fix it" }), ...rounds.flat()].join("\n"));
  expect(readTurn(path, { prompt: "Fix it", since }).sightings.usage).toMatchObject([{ input_tokens: 1_800 }]);
});
