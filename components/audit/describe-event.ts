import type { AuditEvent, EventType, Topic } from "@/lib/contract/audit";
import type { WorkStatus } from "@/lib/contract/handoffs";
import type { Action, Reason, ReviewKind } from "@/lib/contract/reviews";
import { plural } from "@/lib/text/plain";
import { describeExtension } from "@/lib/wording/budgets";
import { describeAnswer, KIND_TEXT, REASON_TEXT, WORK_STATUS_TEXT } from "@/lib/wording/labels";

export const TOPIC_TEXT: Record<Topic | "all", string> = {
  decisions: "Decisions",
  reviews: "Reviews",
  grants: "Grants",
  tickets: "Tickets",
  contexts: "Snapshots and instructions",
  controls: "Pauses and stops",
  settings: "Settings and erasures",
  access: "Members, teams and keys",
  sign_ins: "Sign-ins",
  work: "Agents' work",
  all: "Everything",
};

type Data = Record<string, string>;

const GRANT_ENDS: Data = {
  revoked: "Revoked a grant",
  run_ended: "Ended a grant, with its run",
  restored: "Ended a grant, by restarting",
};

const TAKEN_BACK: Data = {
  paused: "its run was paused",
  stopped: "its run was stopped",
  policy: "the policy changed",
  erased: "what it was for was erased",
  changed: "what the call would do had changed",
};

const SENTENCES: Record<EventType, string | ((data: Data) => string)> = {
  "review.decided": ({ action, whole_run }) =>
    `Decided: ${describeAnswer({ action: action as Action, grant: whole_run ? { whole_run: true } : undefined }).toLowerCase()}`,
  "review.voted": "Gave one of the approvals that a review needs",
  "review.opened": ({ kind }) => `Opened a review: ${KIND_TEXT[kind as ReviewKind].toLowerCase()}`,
  "review.expired": "Closed a review that nobody answered",
  "review.withdrawn": "Withdrew a review",
  "review.collected": "Picked up an answer",
  "review.lapsed": ({ cause = "" }) => `Took back an approval, because ${TAKEN_BACK[cause] ?? "it was not collected"}`,
  "review.passed_on": "Passed a review from the model to people",
  "review.assigned": ({ name }) => (name ? `Assigned a review to ${name}` : "Removed a review's assignee"),
  "review.went_on": ({ cause }) =>
    `Opened a review to other approvers, because its owner or assignee ${cause === "waited" ? "had not answered" : "was away"}`,
  "comment.added": "Commented on a review",
  "comment.removed": "Removed a comment",
  "person.away": "Said that they are away",
  "person.back": "Said that they are back",
  "gate.answered_elsewhere": ({ action, contradicts }) =>
    `Found a response file that says ${action}${contradicts ? `, against the answer ${contradicts}` : ""}`,
  "message.sent": "Sent the agent a message",
  "message.withdrawn": "Withdrew a message to the agent",
  "message.handed_over": "Picked up a message",
  "message.delivered": "Confirmed that the model got a message",
  "ticket.created": "Created a ticket",
  "ticket.deleted": "Removed a ticket",
  "handoff.written": ({ status }) => `Wrote a handoff: ${WORK_STATUS_TEXT[status as WorkStatus].toLowerCase()}`,
  "snapshot.saved": ({ context }) => `Saved a snapshot of ${context}`,
  "snapshots.pruned": ({ context, count }) => `Pruned ${plural(Number(count), "snapshot")} of ${context}`,
  "context.deleted": ({ context }) => `Deleted the context ${context}`,
  "instruction.added": ({ context }) => `Queued an instruction in ${context}`,
  "instruction.changed": ({ context, priority }) => `Gave an instruction in ${context} the priority ${priority}`,
  "instruction.popped": ({ context }) => `Took an instruction in ${context}`,
  "instruction.returned": ({ context }) => `Gave an instruction back in ${context}`,
  "instruction.removed": ({ context, count }) => `Removed ${plural(Number(count), "instruction")} from ${context}`,
  "grant.made": ({ max_uses }) => `Made a grant${max_uses ? ` for ${plural(Number(max_uses), "use")}` : ""}`,
  "grant.used": "Used a grant",
  "grant.ended": ({ cause = "" }) => GRANT_ENDS[cause] ?? "Ended a grant",
  "run.paused": "Paused a run",
  "run.resumed": "Resumed a run",
  "run.reopened": "Reopened a run",
  "run.ended": ({ status }) => `Ended a run as ${status}`,
  "run.mode_changed": ({ mode }) => `Changed a run's mode to ${mode}`,
  "run.budget_extended": (data) => `Extended ${describeExtension(data)}`,
  "project.paused": "Paused the whole project",
  "project.resumed": "Resumed the project",
  "key.paused": ({ name }) => `Paused the key ${name}`,
  "key.resumed": ({ name }) => `Resumed the key ${name}`,
  "project.created": "Created the project",
  "project.removed": "Removed the project, with the demo",
  "policy.changed": ({ version, cause, restored_version }) =>
    cause === "restored"
      ? `Went back to version ${restored_version} of the policy, as version ${version}`
      : `${cause === "pushed" ? "Pushed" : "Saved"} version ${version} of the policy`,
  "pilot.started": "Started a pilot, in which calls are not held",
  "pilot.ended": "Ended the pilot, and turned holding on",
  "offline.changed": ({ offline }) =>
    `Had hooks ${offline === "routine" ? "pass routine calls" : "deny every call"} while Holdpoint is away`,
  "channel.created": ({ name }) => `Added the channel ${name}`,
  "channel.changed": ({ name }) => `Changed the channel ${name}`,
  "channel.removed": ({ name }) => `Removed the channel ${name}`,
  "delivery.retried": "Retried a notification",
  "payload.erased": "Erased an agent's text",
  "member.changed": ({ name, role, previous_role }) =>
    `Gave ${name} the role ${role}${previous_role ? `, in place of ${previous_role}` : ""}`,
  "member.removed": ({ name }) => `Removed ${name}`,
  "member.restored": ({ name }) => `Let the groups of ${name} count again`,
  "groups.changed": "Changed which groups give a role",
  "team.created": ({ name }) => `Created the team ${name}`,
  "team.changed": ({ name }) => `Changed who is in the team ${name}`,
  "team.removed": ({ name }) => `Removed the team ${name}`,
  "key.created": ({ name }) => `Created the key ${name}`,
  "key.rotated": ({ name }) => `Rotated the key ${name}`,
  "key.revoked": ({ name }) => `Revoked the key ${name}`,
  "agent.forgotten": () => "Forgot a connected agent",
  "token.created": ({ name }) => `Created the token ${name}`,
  "token.rotated": ({ name }) => `Rotated the token ${name}`,
  "token.revoked": ({ name }) => `Revoked the token ${name}`,
  "person.signed_in": ({ method }) => `Signed in by ${method === "sso" ? "SSO" : method}`,
  "person.renamed": ({ name, previous_name }) => `Renamed ${previous_name} to ${name}`,
  "person.sessions_ended": ({ ended }) => `Ended ${plural(Number(ended), "session")} of their own`,
  "person.password_set": "Set their password",
  "person.password_removed": "Removed their password",
  "person.link_issued": ({ name }) => `Made a sign-in link for ${name}`,
  "person.signed_out": ({ name }) => `Ended the sessions, links and tokens of ${name}`,
  "slack.linked": ({ slack_name }) => `Linked the Slack account @${slack_name}`,
  "slack.unlinked": ({ slack_name }) => `Unlinked the Slack account @${slack_name}`,
  "run.created": "Started a run",
  "run.removed": "Deleted a run",
  "backup.made": "Downloaded a backup",
  "run.updated": "Described a run",
  "run.imported": "Imported history",
  "step.pre": ({ step_id }) => `Committed to step ${step_id}`,
  "step.post": ({ step_id }) => `Reported step ${step_id}`,
  "step.reconcile": ({ step_id }) => `Sent its own findings on step ${step_id}`,
  "step.supervise": ({ step_id }) => `Sent its own verdict on step ${step_id}`,
  "step.sighted": "Reported what the harness saw of a step",
  "review.previewed": "Reported what a held call would do",
  "call.proposed": "Proposed a tool call",
  "call.observed": "Reported a tool call",
  "call.passed_offline": ({ would_be }) =>
    `Reported a call that passed while Holdpoint was away${would_be ? ", and that the policy would have held" : ""}`,
  "episode.prompted": "Started an episode, at its user's message",
  "episode.started": "Started a new episode",
  "episode.stopped": ({ reason }) => `Stopped an episode: ${REASON_TEXT[reason as Reason].toLowerCase()}`,
};

export function describeEvent({ type, data }: AuditEvent): string {
  const sentence = SENTENCES[type as EventType] ?? type;
  const said = typeof sentence === "string" ? sentence : sentence(data as Data);
  return data.via === "slack" ? `${said}, in Slack` : said;
}
