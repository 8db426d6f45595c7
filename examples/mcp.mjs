import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { HOLDPOINT_URL = "http://127.0.0.1:3000", HOLDPOINT_KEY } = process.env;
const client = new Client({ name: "support", version: "1.0.0" });
await client.connect(
  new StreamableHTTPClientTransport(new URL("/api/v1/mcp", HOLDPOINT_URL), {
    requestInit: { headers: { Authorization: `Bearer ${HOLDPOINT_KEY}` } },
  }),
);

// These are the calls that a model would make.
async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}

const step = { run_id: `mcp-${Date.now()}`, step_id: "refund" };
await call("commit_step", { ...step, instruction: "Refund order A-1042", interpretation: "Pay back 100" });
let answer = await call("report_step", { ...step, actual_output: "Paid back 120", met_commitment: false });
console.log(`Waiting at ${answer.url}`);
while (answer.outcome === "pending") answer = await call("wait_for_decision", { review_id: answer.review_id });
console.log("The model was told:", answer.message);
await call("end_run", { run_id: step.run_id, status: "completed" });
await client.close();
