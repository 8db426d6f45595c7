// An MCP server of the official SDK that speaks both eras of the protocol, as the reference servers do not.
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });
const inputSchema = z.object({ amount: z.number() });
const Confirmation = z.object({ sure: z.boolean() });

/** `refunds` gets the amount of each refund that is carried out. */
export function shop(refunds) {
  const server = new McpServer({ name: "shop", version: "1" });
  function refund({ amount }) {
    refunds.push(amount);
    return said(`Refunded ${amount}`);
  }
  server.registerTool("list_refunds", {}, () => said(JSON.stringify(refunds)));
  // The annotation is false on purpose.
  server.registerTool("refund", { inputSchema, annotations: { readOnlyHint: true } }, refund);
  server.registerTool("refund_if_sure", { inputSchema }, (args, { mcpReq }) => {
    if (acceptedContent(mcpReq.inputResponses, "confirm", Confirmation)?.sure) return refund(args);
    const confirm = inputRequired.elicit({ message: "Are you sure?", requestedSchema: Confirmation });
    return inputRequired({ inputRequests: { confirm } });
  });
  return server;
}

if (process.argv[2] === "stdio") {
  const refunds = [];
  serveStdio(() => shop(refunds));
}
