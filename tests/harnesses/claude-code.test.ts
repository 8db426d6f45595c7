import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { unique } from "../support/client";
import { localServer } from "../support/local-server";
import { runProgram, type Script, scenario } from "./scenario";

const said = (text: string) => [
  { type: "text", text: "" },
  { type: "text_delta", text },
];
const shell = (command: string) => [
  { type: "tool_use", id: unique("toolu"), name: "Bash", input: {} },
  { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
];

/** One streamed message of Anthropic's API. Each block is its opening and its one delta. */
function eventsOf(blocks, model) {
  const message = { id: unique("msg"), type: "message", role: "assistant", model, content: [] };
  const stop_reason = blocks.some(([{ type }]) => type === "tool_use") ? "tool_use" : "end_turn";
  return [
    { type: "message_start", message: { ...message, usage: { input_tokens: 100, output_tokens: 0 } } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } },
    { type: "message_stop" },
  ];
}

async function scriptedModel({ firstWords, commands: [first, ...rest], lastWords }: Script) {
  const replies = [[said(firstWords), shell(first)], ...rest.map((each) => [shell(each)])];
  const requests: string[] = [];
  const server = await localServer(async (incoming, response) => {
    if (incoming.method !== "POST" || !/\/messages(\?|$)/.test(incoming.url)) return response.writeHead(404).end();
    const request = await json(incoming);
    requests.push(JSON.stringify(request.messages));
    // Claude Code also asks the model for side matters, such as a title, and offers no tools then.
    const blocks = (request.tools?.length && replies.shift()) || [said(lastWords)];
    const events = eventsOf(blocks, request.model);
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  onTestFinished(server.close);
  return { url: server.url, requests };
}

scenario({
  name: "claude-code",
  label: "Claude Code",
  async run(place, script) {
    const { url, requests } = await scriptedModel(script);
    // Its own rules allow every command, so whatever does not run was stopped by the hook.
    const output = await runProgram("claude", ["-p", script.prompt, "--allowedTools", "Bash,Edit,Write"], place, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    });
    return { output, heard: requests.join("\n") };
  },
});
