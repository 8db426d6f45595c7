// The three shapes in which a LangGraph interrupt asks about tool calls, and the answers that each takes.

export type Interrupt = { id?: string; value?: unknown; response_schema?: unknown };

export type Answer =
  | { type: "approve"; remark?: string }
  | { type: "edit"; args: unknown; remark?: string }
  | { type: "reject" | "respond"; message: string }
  | { type: "ignore" };

export type AskedCall = {
  tool: string;
  args: unknown;
  description?: string;
  toolCallId?: string;
  allowed: Answer["type"][];
};

export type Dialect = { calls: AskedCall[]; resumeWith(answers: Answer[]): unknown };

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown) => (typeof value === "object" && value !== null ? value : {}) as Fields;
const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fieldsOf) : []);
const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

const INBOX_FLAGS = {
  approve: "allow_accept",
  edit: "allow_edit",
  respond: "allow_respond",
  ignore: "allow_ignore",
} as const;

function agentInbox(value: unknown): Dialect | undefined {
  const requests = listOf(Array.isArray(value) ? value : [value]);
  if (requests.length === 0 || !requests.every((request) => textOf(fieldsOf(request.action_request).action)))
    return undefined;
  const calls = requests.map(({ action_request, config, description }) => ({
    tool: String(fieldsOf(action_request).action),
    args: fieldsOf(action_request).args ?? {},
    description: textOf(description),
    allowed: (Object.keys(INBOX_FLAGS) as (keyof typeof INBOX_FLAGS)[]).filter(
      (type) => fieldsOf(config)[INBOX_FLAGS[type]],
    ),
  }));
  const toResponse = (answer: Answer, index: number) => {
    const { tool: action, args } = calls[index] ?? {};
    // Agent Inbox has no field for a note with a yes. A node that makes no tool message can pass this one on itself.
    const remark = "remark" in answer && answer.remark ? { remark: answer.remark } : {};
    if (answer.type === "approve") return { type: "accept", args: { action, args }, ...remark };
    if (answer.type === "edit") return { type: "edit", args: { action, args: answer.args }, ...remark };
    return answer.type === "ignore" ? { type: "ignore", args: null } : { type: "response", args: answer.message };
  };
  // Agent Inbox answers with a list, also to a single request.
  return { calls, resumeWith: (answers) => answers.map(toResponse) };
}

function toDecision(answer: Answer | undefined, name: string | undefined, editField: string) {
  if (answer?.type === "edit") return { type: "edit", [editField]: { name, args: answer.args } };
  return answer?.type === "approve" ? { type: "approve" } : answer;
}

/** The middleware's stock description only repeats the call. */
const ownWords = (description: unknown) =>
  textOf(description)?.replace(/^Tool execution requires approval\n\nTool: [\s\S]*/, "") || undefined;

function batched(value: unknown): Dialect | undefined {
  const configs = listOf(fieldsOf(value).reviewConfigs);
  const calls = listOf(fieldsOf(value).actionRequests).map(({ name, args, description }, index) => ({
    tool: String(name),
    args,
    description: ownWords(description),
    allowed: (configs[index]?.allowedDecisions ?? []) as Answer["type"][],
  }));
  if (calls.length === 0) return undefined;
  return {
    calls,
    resumeWith: (answers) => ({
      decisions: answers.map((answer, index) => toDecision(answer, calls[index]?.tool, "editedAction")),
    }),
  };
}

function perCall(value: unknown, responseSchema: unknown): Dialect | undefined {
  const { type, name, args, description, tool_call_id } = fieldsOf(value);
  if (type !== "tool_approval") return undefined;
  // Only the schema of the answer says which decisions are allowed.
  const { oneOf, anyOf } = fieldsOf(responseSchema);
  const choices = listOf(oneOf ?? anyOf ?? [responseSchema]).flatMap(
    ({ properties }) => fieldsOf(fieldsOf(properties).type).const ?? [],
  );
  const allowed = (choices.length > 0 ? choices : ["approve", "reject"]) as Answer["type"][];
  return {
    calls: [
      { tool: String(name), args, description: ownWords(description), toolCallId: textOf(tool_call_id), allowed },
    ],
    resumeWith: ([answer]) => toDecision(answer, String(name), "edited_action"),
  };
}

export const dialectOf = ({ value, response_schema }: Interrupt): Dialect | undefined =>
  perCall(value, response_schema) ?? batched(value) ?? agentInbox(value);
