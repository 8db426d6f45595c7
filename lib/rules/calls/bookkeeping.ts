import type { JsonObject } from "@/lib/text/json";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";

// A harness's own tools have everyday names, which a business tool may share. So a call counts as one of them only if
// it has that tool's arguments and no others. Each shape lists its fields, and "!" marks those that must be there.

const SUB_AGENT = `description prompt subagent_type! model name team_name mode run_in_background resume isolation max_turns
  task_id session_id command cwd`;

/** Tools with which coding agents keep their own notes and lists. They change nothing outside the agent. */
const NOTE_KEEPING = shapes({
  "TodoWrite write_todos": ["todos merge"],
  "TodoRead TaskList EnterPlanMode": [""],
  update_plan: ["plan! explanation"],
  TaskCreate: ["subject! description! activeForm metadata"],
  TaskUpdate: ["taskId! status subject description activeForm owner metadata addBlocks addBlockedBy"],
  TaskGet: ["taskId!"],
  TaskOutput: ["task_id! block timeout"],
  BashOutput: ["bash_id! filter"],
  AgentOutput: ["agentId! block wait_up_to"],
  ExitPlanMode: ["plan planFilePath allowedPrompts summary"],
  AskUserQuestion: ["questions! answers annotations metadata"],
  ToolSearch: ["query! max_results"],
  think: ["thought!"],
  "Task Agent": [SUB_AGENT, SUB_AGENT.replace("description prompt subagent_type!", "description! prompt!")],
  Skill: ["skill! args", "command!", "name!"],
  SlashCommand: ["command!"],
  ListMcpResourcesTool: ["server"],
  ReadMcpResourceTool: ["server! uri!"],
});

/** They end only what the agent itself started in the background. */
const STOPPING = shapes({ "KillBash KillShell": ["shell_id!"], TaskStop: ["task_id!", "shell_id!"] });

type Shape = { required: string[]; allowed: Set<string> };

function shapes(table: Record<string, string[]>): Map<string, Shape[]> {
  const shapeOf = (fields: string): Shape => ({
    required: fields.match(/\w+(?=!)/g) ?? [],
    allowed: new Set(fields.match(/\w+/g)),
  });
  return new Map(
    Object.entries(table).flatMap(([names, each]) =>
      [...wordSet(names)].map((name) => [toolKey(name), each.map(shapeOf)]),
    ),
  );
}

function fits(table: Map<string, Shape[]>, tool: string, args: JsonObject): boolean {
  return (table.get(toolKey(tool)) ?? []).some(
    ({ required, allowed }) =>
      required.every((field) => field in args) && Object.keys(args).every((field) => allowed.has(field)),
  );
}

/** Its arguments follow whatever schema the user gave, so only its exact name identifies it. */
const STRUCTURED_OUTPUT = "StructuredOutput";

export const keepsNotes = (tool: string, args: JsonObject) =>
  tool === STRUCTURED_OUTPUT || fits(NOTE_KEEPING, tool, args);

export const stopsOwnJob = (tool: string, args: JsonObject) => fits(STOPPING, tool, args);

/** For a report, which names tools without their arguments. A task tracker's `task_update` is not Claude Code's. */
export function isNoteKeepingName(tool: string): boolean {
  const key = toolKey(tool);
  if (key === "taskcreate" || key === "taskupdate") return tool === "TaskCreate" || tool === "TaskUpdate";
  return tool === STRUCTURED_OUTPUT || NOTE_KEEPING.has(key);
}
