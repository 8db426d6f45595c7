import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { subAgentReader } from "@/cli/sub-agent-files";
import { Sightings } from "@/lib/contract/evidence";
import { readTranscript } from "@/lib/formats/transcript";
import { COMMITMENT_REQUEST } from "@/lib/rules/evidence/commitment-request";
import { assistant, toolResult, toolUse, transcript, user } from "../support/history";
import { tempFolder } from "../support/storage";

const turnOf = (lines, relatives) => readTranscript(transcript([user("Fix the tax"), ...lines]), relatives).attempts[0];

let calls = 0;
const calling = (tool, input) => assistant([toolUse(`call-${++calls}`, tool, input)]);
const look = () => calling("Bash", { command: "cat tax.js" });
const change = () => calling("Edit", { file_path: "tax.js", old_string: "a", new_string: "b" });

describe("the interpretation", () => {
  const understood = (...moves) =>
    turnOf([...moves.map((move) => (typeof move === "string" ? assistant(move) : move)), assistant("Done.")]).pre
      .interpretation;
  const stated = "Understood: round half up.\nWill deliver: a fix in tax.js.\nWill leave alone: the tests.";
  const todos = () => calling("TodoWrite", { todos: [{ content: "Fix rounding" }] });

  test.each([
    stated,
    `Sure.\n\n${stated}\n\nLet me look.`,
    stated.replace(/^(.*?):/gm, "- **$1:**"),
    stated.replace(/^(.*?):/gm, "**$1**:").replaceAll("\n", "\r\n\r\n"),
    stated.replaceAll("\n", " "),
    stated.replaceAll(": ", ":\n"),
  ])("is a stated commitment before all else: %j", (text) => {
    expect(understood("I'll fix the rounding in tax.js.", todos(), look(), text, change())).toBe(stated);
  });

  test("is read back by the labels that the hook asks for", () => {
    const answer = COMMITMENT_REQUEST.match(/(?<=")[A-Z][a-z ]+:/g).map((label) => `${label} something`);
    expect([answer.length, understood(answer.join("\n"), change())]).toEqual([3, answer.join("\n")]);
  });

  test("is next the plan, and last what the agent said that it would do", () => {
    const intent = "The rounding truncates. I'll change it to round half up.";
    expect(understood(intent, todos(), change())).toBe("- Fix rounding");
    expect(understood(calling("TaskCreate", { subject: "Fix rounding", description: "" }))).toBe("- Fix rounding");
    expect(understood("Let me look.", look(), intent, change())).toBe(intent);
  });

  test.each([
    ["a remark after a change", () => [change(), "I see — the indentation uses tabs. Let me match exactly.", change()]],
    ["a reaction before one", () => [look(), "Now let me update the second copy as well.", change()]],
    ["an experiment", () => [look(), "Let me write a small test to see what it returns.", change()]],
    ["a mere look", () => ["Let me read the file.", look(), "The rounding is wrong.", change()]],
    [
      "a commitment after a change by a command",
      () => [calling("Bash", { command: "sed -i s/a/b/ tax.js" }), stated, change()],
    ],
    ["a sub-agent's words", () => [assistant(stated, { isSidechain: true }), change()]],
    ["the report", () => [look(), "It is fine. I'll add a test for it if you like."]],
  ])("is never %s", (_, moves) => expect(understood(...moves())).toBeNull());
});

describe("a turn's sightings", () => {
  const message = (id, content, output_tokens, { model = "large", ...more } = {}) => ({
    type: "assistant",
    message: {
      id,
      model,
      content,
      usage: { input_tokens: 1, cache_read_input_tokens: 10, cache_creation_input_tokens: 100, output_tokens },
    },
    ...more,
  });
  const delegated = { ...toolResult("task", "Done"), toolUseResult: { agentId: "a1" } };

  test("hold its words, each with the call that follows", () => {
    const aside = { isSidechain: true };
    const lines = [assistant("First"), assistant("Aside", aside), assistant([toolUse("2", "Read", {})], aside)];
    const { words } = turnOf([...lines, assistant([toolUse("1", "Read", {})]), assistant("Last")]).sightings;
    expect(words.map(({ text, before_call_id, source_agent }) => [text, before_call_id, source_agent])).toEqual([
      ["First", "1", undefined],
      ["Aside", "2", "Sub-agent"],
      ["Last", undefined, undefined],
    ]);
  });

  test("count a repeated message once, and each model apart", () => {
    const lines = [
      message("a", "x", 2),
      message("a", "y", 7),
      message("b", "z", 1),
      message("c", "w", 3, { model: "small", isSidechain: true }),
    ];
    expect(turnOf(lines).sightings.usage).toEqual([
      { model: "large", input_tokens: 222, output_tokens: 8, cache_read_tokens: 20, cache_write_tokens: 200 },
      { model: "small", input_tokens: 111, output_tokens: 3, cache_read_tokens: 10, cache_write_tokens: 100 },
    ]);
  });

  test.each(["session/subagents", "."])(
    "count a sub-agent's own file in %s, and say when it is unreadable",
    (place) => {
      const folder = tempFolder();
      mkdirSync(join(folder, place), { recursive: true });
      const seen = (text) => {
        writeFileSync(join(folder, place, "agent-a1.jsonl"), text);
        return turnOf([message("a", "x", 2), delegated], {
          readSubAgents: subAgentReader(join(folder, "session.jsonl")),
        }).sightings;
      };
      const own = { isSidechain: true, agentId: "a1" };
      expect(seen(transcript([user("Brief", own), message("b", "y", 5, own)]))).toMatchObject({
        usage: [{ output_tokens: 7 }],
        missing: [],
      });
      expect(seen("{broken")).toMatchObject({
        usage: [{ output_tokens: 2 }],
        missing: [expect.stringContaining("1 sub-agent")],
      });
    },
  );

  test("keep the last words of a turn that is too long to send, and say so", () => {
    const at = { timestamp: "2026-03-01T11:00:00Z" };
    const lines = Array.from({ length: 2_100 }, (_, index) => message(`m${index}`, `${index} `.repeat(100), -1, at));
    const { words, missing } = Sightings.parse(turnOf(lines).sightings);
    expect([words.at(-1).text.slice(0, 4), missing]).toEqual(["2099", [expect.stringContaining("left out")]]);
  });
});
