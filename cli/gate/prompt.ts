import { createInterface } from "node:readline";
import { readInput } from "@/cli/files";
import { messageOf, say } from "@/cli/output";
import { type GateAction, stageLabel } from "@/lib/contract/gates";
import { asGateAction, type GateFile, type GateResponse } from "@/lib/formats/gate-files";
import { asText } from "@/lib/text/plain";

const USAGE: Record<GateAction, string> = {
  approve: "approve",
  reject: "reject REASON",
  edit: "edit FILE",
  abort: "abort",
};

/** An answer that the request takes, and that is complete. */
export async function checkedResponse(
  gate: GateFile,
  word: string,
  given: { reason?: string; file?: string },
): Promise<GateResponse> {
  const action = asGateAction(word);
  if (!action || !gate.actions.includes(action)) throw new Error(`This gate takes one of: ${gate.actions.join(", ")}.`);
  if (action === "reject" && !given.reason?.trim()) throw new Error("Say why the stage is rejected.");
  if ((action === "edit") !== Boolean(given.file))
    throw new Error("An edit, and only an edit, takes the file of the new artifact.");
  return {
    action,
    reason: given.reason || undefined,
    edits: given.file ? { stage_output: await readInput(given.file) } : undefined,
  };
}

/** Shows the gate and takes answers until `answer` accepts one. Returns the function that closes the prompt. */
export function promptFor(gate: GateFile, answer: (response: GateResponse) => Promise<unknown>): () => void {
  const facts = Object.entries(gate.facts ?? {}).map(([name, value]) => `${name}: ${asText(value)}`);
  say(
    [
      `\n── ${stageLabel(gate)} ──`,
      gate.stage_output,
      ...facts,
      ...gate.warnings.map((text) => `Warning: ${text}`),
      "",
    ].join("\n"),
  );
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    prompt: `${gate.actions.map((action) => USAGE[action]).join(" | ")}> `,
  });
  terminal.on("SIGINT", () => process.kill(process.pid, "SIGINT"));
  terminal.on("line", async (line) => {
    const [, word = "", rest] = /^\s*(\S*)\s*(.*)/.exec(line) ?? [];
    try {
      await answer(
        await checkedResponse(gate, word, asGateAction(word) === "edit" ? { file: rest } : { reason: rest }),
      );
    } catch (error) {
      say(messageOf(error));
      terminal.prompt();
    }
  });
  terminal.prompt();
  return () => terminal.close();
}
