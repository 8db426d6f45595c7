import { isJsonObject, type JsonObject } from "@/lib/text/json";
import { wordSet } from "./part";
import { toolKey } from "./tool-key";

// A harness's own tools have everyday names, which a business tool may share. So a call counts as one of them only if
// it has that tool's arguments and no others. Each shape lists its fields, and "!" marks those that must be there.

const SUB_AGENT = `description prompt subagent_type! model name team_name mode run_in_background resume isolation max_turns
  task_id session_id command cwd effort readonly attachments`;

/** Tools with which coding agents keep their own notes and lists. They change nothing outside the agent. */
const NOTE_KEEPING = shapes({
  "TodoWrite write_todos update_todo": ["todos merge"],
  manage_todo_list: ["todoList operation"],
  "TodoRead TaskList CronList ReadNotifications": [""],
  EnterPlanMode: ["reason"],
  update_plan: ["plan! explanation"],
  TaskCreate: ["subject! description! activeForm metadata"],
  TaskUpdate: ["taskId! status subject description activeForm owner metadata addBlocks addBlockedBy"],
  TaskGet: ["taskId!"],
  TaskOutput: ["task_id! block timeout"],
  BashOutput: ["bash_id! filter"],
  AgentOutput: ["agentId! block wait_up_to"],
  ExitPlanMode: ["plan planFilePath allowedPrompts summary plan_path plan_filename"],
  AskUserQuestion: ["questions! answers annotations metadata"],
  ToolSearch: ["query! max_results limit"],
  think: ["thought!"],
  "Task Agent": [
    SUB_AGENT,
    SUB_AGENT.replace(
      "description prompt subagent_type!",
      "description! prompt! agent_type reasoning_effort context_tier",
    ),
  ],
  Skill: ["skill! args", "command!", "name!"],
  SlashCommand: ["command!"],
  "ListMcpResourcesTool RefreshMcpTools": ["server"],
  "ReadMcpResourceTool ReadMcpResourceDirTool": ["server! uri!"],
  ScheduleWakeup: ["delaySeconds! reason prompt noop stop", "stop! reason"],
  ReportFindings: ["findings! level"],
  ProposeGoal: ["condition! ask_user"],
  SubagentHandback: ["message!"],
  // Codex. With newer models, a namespace comes before some names.
  "spawn_agent collaboration.spawn_agent": [
    "message items agent_type task_name fork_context fork_turns model reasoning_effort",
  ],
  "wait_agent collaboration.wait_agent": ["ids targets timeout_ms"],
  "collaboration.list_agents": ["path_prefix"],
  "request_user_input request_user_input_async": ["questions!"],
  send_message_to_user_async: ["message!"],
  "list_agent_models clock.curr_time": [""],
  "clock.sleep": ["duration_ms!"],
  read_mcp_resource: ["uri! server"],
  // Gemini CLI
  activate_skill: ["name!"],
  "invoke_agent runSubagent": ["prompt! agent_name agentName description model"],
  codebase_investigator: ["objective!"],
  cli_help: ["question!"],
  update_topic: ["strategic_intent! title summary"],
  get_internal_docs: ["path"],
  list_background_processes: [""],
  read_background_output: ["pid! lines delay_ms"],
  complete_task: ["result!"],
  tracker_create_task: ["title! description! type! parentId dependencies"],
  tracker_update_task: ["id! title description status dependencies"],
  tracker_get_task: ["id!"],
  tracker_list_tasks: ["status type parentId"],
  tracker_add_dependency: ["taskId! dependencyId!"],
  tracker_visualize: [""],
  ask_user: ["questions!", "question! choices allow_freeform"],
  // Copilot
  report_intent: ["intent!"],
  task_complete: ["summary!"],
  "fetch_copilot_cli_documentation list_bash list_powershell": [""],
  "read_bash read_powershell": ["shellId! delay", "sessionId! delay"],
  read_agent: ["agent_id! wait timeout since_turn"],
  // It can only read earlier sessions.
  session_store_sql: ["description! query! source"],
  // Cursor
  AskQuestion: ["questions! title"],
  SwitchMode: ["target_mode_id! explanation"],
  fetch_rules: ["rule_names!"],
});

/** These change only what is the agent's own: its background jobs, its worktree, its memory and its plan. */
const HOUSEKEEPING = shapes({
  "KillBash KillShell": ["shell_id!"],
  TaskStop: ["task_id!", "shell_id!"],
  "stop_bash stop_powershell": ["shellId!", "sessionId!"],
  EnterWorktree: ["name path"],
  save_memory: ["fact! scope"],
  store_memory: ["fact! subject citations reason category"],
  update_memory: ["knowledge_to_store! title action existing_knowledge_id"],
  write_agent: ["message! agent_id agent_ids scope"],
  "send_input followup_task": ["target! message items interrupt", "id! message items interrupt"],
  "collaboration.followup_task collaboration.send_message": ["target! message!"],
  "collaboration.interrupt_agent": ["target!"],
  resume_agent: ["id!"],
  CreatePlan: ["overview! plan! name todos isProject"],
});

const hasOnly = (args: JsonObject, fields: string) => Object.keys(args).every((field) => wordSet(fields).has(field));

/** A teammate goes by a bare name. An address, a number or another machine's session does not. */
function messagesTeammate(args: JsonObject): boolean {
  const names = [args.to, args.recipient].filter((name) => name !== undefined);
  return (
    hasOnly(args, "to message summary notify_when_idle type recipient content request_id approve") &&
    names.every((name) => typeof name === "string" && /^(\*|[a-z][\w-]*)$/i.test(name)) &&
    ("summary" in args ||
      isJsonObject(args.message) ||
      (typeof args.type === "string" && /^(shutdown|plan_approval)_/.test(args.type)))
  );
}

const TODO_STATEMENT = /^\s*((insert(\s+or\s+\w+)?\s+into|update|select\b[^;]*?\bfrom)\s+todo(s|_deps)\b|$)/i;

/** Copilot keeps its to-do list in a database of the session. Any other use of a tool named `sql` is unknown. */
function keepsTodosInSql(args: JsonObject): boolean {
  const { description, query } = args;
  if (!hasOnly(args, "description query") || !description || typeof query !== "string" || query.length > 20_000)
    return false;
  const bare = query.replace(/'[^']*'/g, "");
  return (
    !/['"`\\$[]|--|\/\*/.test(bare) &&
    !query.includes("\\'") &&
    bare.split(";").every((statement) => TODO_STATEMENT.test(statement))
  );
}

/** Housekeeping whose fields a business tool could well have, or whose values matter. The name must be exact. */
const BY_VALUE = new Map<string, (args: JsonObject) => boolean>([
  ["SendMessage", messagesTeammate],
  ["TeamCreate", (args) => "team_name" in args && hasOnly(args, "team_name description agent_type")],
  ["TeamDelete", (args) => hasOnly(args, "")],
  // Without `discard_changes`, the tool refuses to remove a worktree that holds work.
  ["ExitWorktree", (args) => hasOnly(args, "action discard_changes") && !args.discard_changes],
  // A durable job outlives the session.
  ["CronCreate", (args) => "prompt" in args && hasOnly(args, "cron prompt recurring durable") && !args.durable],
  ["CronDelete", (args) => hasOnly(args, "id")],
  ["PushNotification", (args) => args.status === "proactive" && hasOnly(args, "message status")],
  ["sql", keepsTodosInSql],
  ["close_agent", (args) => hasOnly(args, "id target")],
]);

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

/** Gemini CLI adds this argument to every tool. */
const GEMINI_ORDERING = "wait_for_previous";

function fits(table: Map<string, Shape[]>, tool: string, args: JsonObject): boolean {
  return (table.get(toolKey(tool)) ?? []).some(
    ({ required, allowed }) =>
      required.every((field) => field in args) &&
      Object.keys(args).every((field) => allowed.has(field) || field === GEMINI_ORDERING),
  );
}

/** Its arguments follow whatever schema the user gave, so only its exact name identifies it. */
const STRUCTURED_OUTPUT = "StructuredOutput";

export const keepsNotes = (tool: string, args: JsonObject) =>
  tool === STRUCTURED_OUTPUT || fits(NOTE_KEEPING, tool, args);

export const keepsHouse = (tool: string, args: JsonObject) =>
  BY_VALUE.get(tool)?.(args) ?? fits(HOUSEKEEPING, tool, args);

/** For a report, which names tools without their arguments. A task tracker's `task_update` is not Claude Code's. */
export function isNoteKeepingName(tool: string): boolean {
  const key = toolKey(tool);
  if (key === "taskcreate" || key === "taskupdate") return tool === "TaskCreate" || tool === "TaskUpdate";
  return tool === STRUCTURED_OUTPUT || NOTE_KEEPING.has(key);
}
