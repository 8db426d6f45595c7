// A rollout names tools as the model sees them. They are given here as Codex gives them to a hook, which is what the rules read.
import type { ImportedCall } from "@/lib/contract/imports";
import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { parseJsonText } from "./decode";
import { stringOr } from "./transcript-lines";

const SHELL_TOOLS = ["exec_command", "shell_command", "shell", "container.exec"];

export function jsonOrText(text: unknown): unknown {
  try {
    return typeof text === "string" ? parseJsonText(text) : text;
  } catch {
    return text;
  }
}

const asWord = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** Some versions give a command as its words, which mostly hand one script to a shell. */
export function commandLineOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOr(command);
  const words = command.map(String);
  const isScript = words.length === 3 && /(^|\/)(ba|z)?sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "");
  return isScript ? words[2] : words.map(asWord).join(" ");
}

type Call = Pick<ImportedCall, "tool" | "args"> & { workdir?: string };

function shellCall({ cmd, command = cmd, workdir, working_directory = workdir }: JsonObject): Call {
  const isPatch = Array.isArray(command) && command.length === 2 && command[0] === "apply_patch";
  return {
    tool: isPatch ? "apply_patch" : "Bash",
    args: { command: isPatch ? command[1] : commandLineOf(command) },
    workdir: stringOr(working_directory),
  };
}

/** The call in a `response_item`, if it holds one. */
export function callIn({ type, name, namespace, action, input, arguments: text }: JsonObject): Call | undefined {
  if (type === "local_shell_call" && isJsonObject(action)) return shellCall(action);
  if (type === "web_search_call") return { tool: "web_search", args: action ?? {} };
  if ((type !== "function_call" && type !== "custom_tool_call") || typeof name !== "string" || !name) return undefined;
  const args = type === "function_call" ? (jsonOrText(text) ?? {}) : { input };
  if (typeof namespace === "string" && namespace.startsWith("mcp__"))
    return { tool: `${namespace.replace(/__$/, "")}__${name}`, args };
  // Codex joins these namespaces to the name with nothing between them, as in `clocksleep`.
  if (namespace === "clock" || namespace === "collaboration") return { tool: namespace + name, args };
  if (!isJsonObject(args)) return { tool: name, args };
  if (name === "apply_patch") return { tool: name, args: { command: args.input } };
  return SHELL_TOOLS.includes(name) ? shellCall(args) : { tool: name, args };
}
