import { commitment, report, unique } from "./client";
import { browserKeys } from "./push-service";
import { handoff, SPEC } from "./tickets";

const PASSWORD = "a long enough password";

export const CALLERS = ["nobody", "otherKey", "otherAdmin", "key", "viewer", "supervisor", "admin", "installAdmin"];
const ADMINS = ["admin", "installAdmin"];
const SUPERVISORS = ["supervisor", ...ADMINS];
const MEMBERS = ["viewer", ...SUPERVISORS];
const READERS = ["key", ...MEMBERS];
const WRITERS = ["key", ...SUPERVISORS];
export const PEOPLE = ["otherAdmin", ...MEMBERS];
const EVERYONE = ["otherKey", "key", ...PEOPLE];

export const CHANNEL = { name: "c", destination: { type: "webhook", url: "http://127.0.0.1:1" } };
const SECOND_CHANNEL = { ...CHANNEL, escalation: true };
const rows = (who, names) =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s*\n\s*/)
      .map((name) => [name, [who]]),
  );

/** Who may call each route, and a valid body for it. Everyone else must get 401, 403 or 404. */
export const ROUTE_ROWS = {
  ...rows(
    READERS,
    `GET /runs
    GET /runs/{run}
    GET /runs/{run}/export
    GET /runs/{run}/messages
    GET /runs/{run}/steps/{step_id}
    GET /runs/{run}/steps/{step_id}/evidence
    GET /runs/{run}/evidence
    GET /reviews/{id}/evidence
    GET /capabilities
    GET /offline-policy
    GET /runs/{run}/trail
    GET /runs/{run}/trail/latest
    GET /runs/{run}/gates
    GET /tickets
    GET /tickets/{id}
    GET /tickets/{id}/view
    GET /handoffs/resume
    GET /contexts
    GET /contexts/{context}/snapshots
    GET /contexts/{context}/snapshots/{id}
    GET /contexts/{context}/diff
    GET /contexts/{context}/summary
    GET /contexts/{context}/instructions
    GET /runs/{run}/recovery
    GET /runs/{run}/call-log
    GET /fleet
    GET /runs/{run}/conversation
    GET /runs/{run}/words/{position}
    GET /runs/{run}/outline
    GET /runs/{run}/attempts
    GET /runs/{run}/attempts/{position}
    GET /runs/{run}/attempts/{position}/{field}
    GET /runs/{run}/calls
    GET /runs/{run}/calls/{call_id}
    GET /runs/{run}/calls/{call_id}/{field}
    GET /reviews
    GET /reviews/{id}
    GET /reviews/{id}/card
    GET /queue
    GET /search
    GET /overview
    GET /grants
    GET /counters`,
  ),
  ...rows(
    WRITERS,
    `PUT /runs/{run}
    POST /reviews/{id}/withdraw
    POST /reviews/{id}/renew
    POST /contexts/{context}/snapshots
    POST /contexts/{context}/prune
    POST /contexts/{context}/instructions/pop
    DELETE /contexts/{context}/instructions
    DELETE /contexts/{context}/instructions/{id}
    DELETE /grants/{id}`,
  ),
  "POST /runs/{run}/messages": [SUPERVISORS, { text: "Hello" }],
  "DELETE /runs/{run}/messages/{id}": [SUPERVISORS],
  "POST /runs/{run}/receipts": [WRITERS, { ids: ["msg_1"] }],
  "POST /runs/{run}/end": [WRITERS, { status: "completed" }],
  "PUT /runs/{run}/steps/{step_id}/sightings": [WRITERS, { missing: ["Nothing was looked at."] }],
  "PUT /reviews/{id}/preview": [WRITERS, { kind: "push" }],
  "POST /mcp": [WRITERS, { jsonrpc: "2.0", id: 1, method: "ping" }],
  "POST /runs/{run}/gates": [WRITERS, { request_id: "g", stage: "plan", stage_output: "" }],
  "POST /runs/{run}/gates/responses": [WRITERS, { request_id: "g", stage: "plan", action: "approve" }],
  "POST /tickets": [WRITERS, SPEC],
  "POST /tickets/follow": [WRITERS, ({ task_url }) => ({ task_url })],
  "DELETE /tickets/{id}": [ADMINS],
  "POST /handoffs": [WRITERS, ({ task_url }) => handoff(task_url)],
  "POST /contexts/{context}/instructions": [WRITERS, { instruction: "Go" }],
  "POST /contexts/{context}/instructions/{id}/lease": [WRITERS, { request_id: "r", lease_seconds: 0 }],
  "PATCH /contexts/{context}/instructions/{id}": [WRITERS, { priority: 1 }],
  "DELETE /contexts/{context}": [ADMINS],
  "POST /imports": [WRITERS, { source: "step_files", run: { id: "old" } }],
  "POST /runs/{run}/steps/pre": [WRITERS, commitment("b")],
  "POST /runs/{run}/steps/post": [WRITERS, report("a")],
  "POST /runs/{run}/steps/reconcile": [WRITERS, { step_id: "a", supervise: false }],
  "POST /runs/{run}/steps/supervise": [WRITERS, { step_id: "a", verdict: "CONTINUE" }],
  "POST /runs/{run}/questions": [WRITERS, { request_id: "q", questions: [{ text: "?" }] }],
  "POST /runs/{run}/proposals": [WRITERS, { call_id: "d", tool: "Read", args: {} }],
  "POST /runs/{run}/observations": [WRITERS, { call_id: "c", success: true }],
  "POST /runs/{run}/offline-reports": [WRITERS, { call: { call_id: "o", tool: "Read", args: {}, seconds_ago: 0 } }],
  "POST /runs/{run}/episodes": [WRITERS, { request_id: "e", reason: "restore" }],
  ...rows(
    MEMBERS,
    `GET /projects/{slug}/policy
    GET /projects/{slug}/policy/versions
    GET /projects/{slug}/policy/versions/{version}
    GET /projects/{slug}/members
    GET /projects/{slug}/teams
    GET /insights
    GET /pilot
    GET /projects/{slug}/policy/tools
    GET /spend
    GET /audit
    GET /audit/export.jsonl
    GET /audit/export.csv`,
  ),
  "POST /projects/{slug}/policy/try": [MEMBERS, { args: {} }],
  "POST /projects/{slug}/policy/versions": [ADMINS, { policy: {}, replaces: 0, source: { file: "p", based_on: 0 } }],
  "POST /projects/{slug}/policy/versions/{version}/restore": [ADMINS, { replaces: 0 }],
  "PUT /reviews/{id}/assignee": [SUPERVISORS, { person_id: null }],
  "GET /reviews/{id}/comments": [MEMBERS],
  "POST /reviews/{id}/comments": [SUPERVISORS, { text: "Is this the flaky one?" }],
  // The comment is the first admin's.
  "DELETE /reviews/{id}/comments/{comment_id}": [ADMINS],
  "GET /reviews/{id}/viewers": [MEMBERS],
  "GET /account/away": [PEOPLE],
  "PUT /account/away": [PEOPLE, { away: false }],
  "POST /reviews/{id}/decision": [SUPERVISORS, { action: "continue" }],
  ...rows(
    SUPERVISORS,
    `POST /runs/{run}/pause
    POST /runs/{run}/resume
    POST /runs/{run}/stop
    POST /runs/{run}/reopen
    POST /projects/{slug}/pause
    POST /projects/{slug}/resume
    POST /projects/{slug}/keys/{id}/pause
    POST /projects/{slug}/keys/{id}/resume`,
  ),
  ...rows(
    ADMINS,
    `PUT /projects/{slug}/policy
    POST /projects/{slug}/policy/preview
    POST /grants/{id}/rule
    GET /reviews/{id}/rule
    POST /reviews/{id}/rule
    GET /projects/{slug}/keys
    POST /projects/{slug}/keys/{id}/rotate
    DELETE /projects/{slug}/keys/{id}
    DELETE /projects/{slug}/members/{id}
    POST /projects/{slug}/members/{id}/link
    POST /projects/{slug}/members/{id}/restore
    GET /projects/{slug}/groups
    PUT /projects/{slug}/groups
    DELETE /projects/{slug}/teams/{name}
    GET /projects/{slug}/channels
    DELETE /projects/{slug}/channels/{id}
    POST /projects/{slug}/channels/{id}/test
    GET /projects/{slug}/deliveries
    POST /projects/{slug}/deliveries/{id}/retry`,
  ),
  "GET /agents": [MEMBERS],
  "DELETE /agents/{id}": [ADMINS],
  "GET /keys": [MEMBERS],
  "POST /keys": [SUPERVISORS, { name: "k" }],
  // The key is nobody's own.
  "DELETE /keys/{id}": [[]],
  "POST /projects/{slug}/keys": [ADMINS, { name: "k" }],
  "POST /projects/{slug}/members": [ADMINS, { name: "Guest", role: "viewer" }],
  "PATCH /projects/{slug}/members/{id}": [ADMINS, { name: "Renamed" }],
  "PUT /projects/{slug}/members/{id}": [ADMINS, { role: "admin" }],
  "PUT /projects/{slug}/teams/{name}": [ADMINS, { members: [] }],
  "POST /projects/{slug}/channels": [ADMINS, SECOND_CHANNEL],
  "PATCH /projects/{slug}/channels/{id}": [ADMINS, { name: "d" }],
  "POST /runs/{run}/erasures": [ADMINS, { position: 1 }],
  "GET /backup": [["installAdmin"]],
  "POST /demo/keys": [["installAdmin"]],
  "DELETE /demo": [["installAdmin"]],
  "POST /projects": [["installAdmin"], { slug: "taken", name: "P" }],
  ...rows(
    EVERYONE,
    `GET /projects
    GET /stream
    GET /audit/public-key`,
  ),
  ...rows(
    PEOPLE,
    `GET /tokens
    GET /account
    GET /account/sessions
    DELETE /account/sessions
    DELETE /account/sessions/{id}
    GET /slack
    POST /login-links`,
  ),
  "PATCH /account": [PEOPLE, { name: "Admin" }],
  "GET /projects/{slug}/my-notifications": [MEMBERS],
  "POST /tokens": [PEOPLE, { name: "t" }],
  // The token is the viewer's.
  "DELETE /tokens/{id}": [["viewer"]],
};

/** Who may call each server action, and its arguments after the project. A key has no session, and so is nobody here. */
export const ACTION_ROWS = {
  signOut: [PEOPLE],
  findLogin: [PEOPLE],
  refuseLogin: [PEOPLE],
  confirmLogin: [SUPERVISORS, () => ["BBBB-BBBB"]],
  startDemo: [["installAdmin"]],
  removeDemo: [["installAdmin"]],
  createProject: [["installAdmin"], () => [{ slug: unique("p"), name: "P" }]],
  decide: [SUPERVISORS, (ids) => [ids.reviews, { action: "continue" }]],
  renew: [SUPERVISORS, (ids) => [ids.reviews]],
  assign: [SUPERVISORS, (ids) => [ids.reviews, null]],
  comment: [SUPERVISORS, (ids) => [ids.reviews, { text: "Is this the flaky one?" }]],
  uncomment: [ADMINS, (ids) => [ids.reviews, ids.comments]],
  saveAway: [PEOPLE, () => [{ away: false }]],
  controlRun: [SUPERVISORS, () => ["run", "pause"]],
  sendMessage: [SUPERVISORS, () => ["run", { text: "Hello" }]],
  withdrawMessage: [SUPERVISORS, (ids) => ["run", ids.messages]],
  setBrake: [SUPERVISORS, () => [true, null]],
  revokeGrant: [SUPERVISORS, (ids) => [ids.grants]],
  createTicket: [SUPERVISORS, () => [SPEC]],
  followTicket: [SUPERVISORS, (ids) => [ids.task_url]],
  writeHandoff: [SUPERVISORS, (ids) => [handoff(ids.task_url)]],
  deleteTicket: [ADMINS, (ids) => [ids.tickets]],
  addInstruction: [SUPERVISORS, () => ["app", { instruction: "Go" }]],
  moveInstruction: [SUPERVISORS, (ids) => ["app", ids.instructions, ids.instructions]],
  removeInstruction: [SUPERVISORS, (ids) => ["app", ids.instructions]],
  pruneSnapshots: [SUPERVISORS, () => ["app"]],
  deleteContext: [ADMINS, () => ["app"]],
  tryCall: [MEMBERS, () => [{ tool: "refund", args_json: "{}", rules: [] }]],
  erase: [ADMINS, () => ["run", { position: 1 }]],
  adoptGrant: [ADMINS, (ids) => [ids.grants]],
  setPilot: [ADMINS, () => [false]],
  savePolicy: [ADMINS, () => [{}]],
  restorePolicy: [ADMINS, () => [0, 0]],
  previewPolicy: [ADMINS, () => [{}]],
  createCredential: [ADMINS, () => ["key", "k"]],
  rotateCredential: [ADMINS, (ids) => ["key", ids.keys]],
  forgetAgent: [ADMINS, (ids) => [ids.agents]],
  revokeCredential: [ADMINS, (ids) => ["key", ids.keys]],
  setRole: [ADMINS, (ids) => [ids.members, "admin"]],
  invite: [ADMINS, () => [{ name: "Guest", role: "viewer" }]],
  reinvite: [ADMINS, (ids) => [ids.members, {}]],
  renameMember: [ADMINS, (ids) => [ids.members, "Renamed"]],
  restoreMember: [ADMINS, (ids) => [ids.members]],
  renameSelf: [PEOPLE, () => ["Admin"]],
  endSession: [PEOPLE, () => ["none"]],
  endOtherSessions: [PEOPLE],
  linkDevice: [PEOPLE],
  setPassword: [PEOPLE, () => [{ username: unique("user"), password: PASSWORD, current: PASSWORD }]],
  removePassword: [PEOPLE, () => [PASSWORD]],
  saveGroups: [ADMINS, () => [{ groups: [] }]],
  saveTeam: [ADMINS, () => ["finance", { members: [] }]],
  removeTeam: [ADMINS, () => ["finance"]],
  beginSlackLink: [PEOPLE],
  confirmSlackLink: [PEOPLE, () => ["U1"]],
  unlinkSlack: [PEOPLE],
  createChannel: [ADMINS, () => [SECOND_CHANNEL]],
  changeChannel: [ADMINS, (ids) => [ids.channels, { name: "d" }]],
  removeChannel: [ADMINS, (ids) => [ids.channels]],
  testChannel: [ADMINS, (ids) => [ids.channels]],
  chooseNotice: [PEOPLE, () => [{ place: "push", cause: "every", wanted: true }]],
  addDevice: [PEOPLE, () => [{ user_agent: "", subscription: browserKeys("http://127.0.0.1:1/push").subscription }]],
  keepDevice: [PEOPLE, () => ["dev_none"]],
  removeDevice: [PEOPLE, () => ["dev_none"]],
  testDevice: [MEMBERS, () => ["dev_none"]],
  retryDelivery: [ADMINS, (ids) => [ids.deliveries]],
};
