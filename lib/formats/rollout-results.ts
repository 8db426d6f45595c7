import type { ImportedCall } from "@/lib/contract/imports";
import { isJsonObject } from "@/lib/text/json";
import { commandLineOf, jsonOrText } from "./rollout-calls";
import { type Ending, resultOfCommand } from "./rollout-endings";
import { blocksOf, stringOr } from "./transcript-lines";

/** `process` is the id under which a command that is still running can be asked for more output. */
type Printed = { text: string; exitCode?: number; process?: string };

const HEADING = /^(?:Chunk ID|Exit code|Wall time): .*\n(?:.+\n){0,6}?Output:\n?/;

/** What a call printed, without the heading or the JSON in which Codex wraps it for the model. */
function printedIn(output: unknown): Printed {
  const text = blocksOf(output)
    .map((block) => stringOr(block.text) ?? (block.type === "input_image" ? "[image]" : ""))
    .join("\n");
  const wrapped = text.startsWith('{"output":') ? jsonOrText(text) : undefined;
  if (isJsonObject(wrapped) && isJsonObject(wrapped.metadata) && typeof wrapped.metadata.exit_code === "number")
    return { text: String(wrapped.output), exitCode: wrapped.metadata.exit_code };
  const [heading = ""] = HEADING.exec(text) ?? [];
  const code = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(heading)?.[1];
  return {
    text: text.slice(heading.length),
    exitCode: code === undefined ? undefined : Number(code),
    process: /^Process running with session ID (\d+)$/m.exec(heading)?.[1],
  };
}

const NEVER_STARTED =
  /^(unsupported call|failed to parse function arguments|aborted|.{0,40} blocked by PreToolUse hook)/;

/** Pairs calls with their results, which for a long command come in parts. */
export class RolloutResults {
  private readonly byId = new Map<string, ImportedCall>();
  /** The commands that went on running, by their process and by the ids of the `write_stdin` calls that asked for more. */
  private readonly running = new Map<string, ImportedCall>();
  private readonly polled = new Map<string, ImportedCall>();
  private readonly endings = new Map<unknown, Ending>();

  /** False for a repeat, and for a call that types nothing and only waits for a command's output. */
  add(call: ImportedCall): boolean {
    if (this.byId.has(call.call_id)) return false;
    const { session_id, chars } = isJsonObject(call.args) ? call.args : {};
    const command = call.tool === "write_stdin" && this.running.get(String(session_id));
    if (command) this.polled.set(call.call_id, command);
    if (command && !chars) return false;
    this.byId.set(call.call_id, call);
    return true;
  }

  noteOutput(callId: string, output: unknown): void {
    const printed = printedIn(output);
    const [call, command] = [this.byId.get(callId), this.polled.get(callId)];
    if (command) this.extend(command, printed);
    if (call?.tool === "Bash" || call?.tool === "apply_patch") {
      if (printed.exitCode !== undefined || printed.process) this.extend(call, printed);
      // With no exit code, the output is Codex's reason for not running it.
      else Object.assign(call, { success: false, output: printed.text });
    } else if (call) Object.assign(call, { success: !NEVER_STARTED.test(printed.text), output: printed.text });
  }

  noteEnding(ending: Ending): void {
    this.endings.set(ending.callId, ending);
  }

  private extend(command: ImportedCall, { text, exitCode, process }: Printed): void {
    if (command.success !== undefined) return;
    command.output = (command.output ?? "") + text;
    if (process) this.running.set(process, command);
    if (exitCode !== undefined) Object.assign(command, resultOfCommand(command.output, exitCode));
  }

  /** Codex's own account outranks what the model was shown, which may be shortened, and from before a hook's edit. */
  finished(): ImportedCall[] {
    return [...this.byId.values()].map((call) => {
      const { failed, exitCode, output, command } = this.endings.get(call.call_id) ?? {};
      if (call.tool !== "Bash" || exitCode === undefined || typeof output !== "string")
        return failed ? { ...call, success: false } : call;
      const args = command ? { command: commandLineOf(command) } : call.args;
      return { ...call, args, ...resultOfCommand(output, exitCode) };
    });
  }
}
