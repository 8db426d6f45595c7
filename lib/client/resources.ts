import type { Account, Session } from "@/lib/contract/account";
import type { AgentPage } from "@/lib/contract/agents";
import type { AuditEvent } from "@/lib/contract/audit";
import type { Channel, Delivery } from "@/lib/contract/channels";
import type { Away, Comment, PersonRef } from "@/lib/contract/collaboration";
import type { Context, Instruction, Snapshot, SnapshotDiff, SnapshotLine, Summary } from "@/lib/contract/contexts";
import type { ConversationPage } from "@/lib/contract/conversation";
import type { Evidence } from "@/lib/contract/evidence";
import type { Page } from "@/lib/contract/fields";
import type { FleetRun } from "@/lib/contract/fleet";
import type { Grant } from "@/lib/contract/grants";
import type { WorkStatus } from "@/lib/contract/handoffs";
import type { Insights } from "@/lib/contract/insights";
import type { GroupRoles, Member } from "@/lib/contract/members";
import type { Message } from "@/lib/contract/messages";
import type { PersonalNotices } from "@/lib/contract/personal-notices";
import type { PilotReport } from "@/lib/contract/pilot";
import type { Policy, RuleDraft, SeenTool } from "@/lib/contract/policy";
import type { PastPolicy, PolicyVersion } from "@/lib/contract/policy-versions";
import type { Credential, CredentialSet, Overview } from "@/lib/contract/projects";
import type { QueuePage, ReviewSummary } from "@/lib/contract/reviews";
import type { Run } from "@/lib/contract/runs";
import type { SearchResult } from "@/lib/contract/search";
import type { SlackStatus } from "@/lib/contract/slack";
import type { Spend } from "@/lib/contract/spend";
import type { Team } from "@/lib/contract/teams";
import type { Ticket, TicketView } from "@/lib/contract/tickets";
import type { AttemptView, CallRow, CallView, Card, Outline, StepLine } from "@/lib/contract/timeline";
import type { QueueFilter } from "./queue-filter";

/** Which live updates make a resource stale. */
export type Topic = "project" | "reviews" | "none" | `run:${string}`;

/** A GET route. `data` is never set; it only carries the reply's type. */
export type Resource<Data> = { topic: Topic; path: string; paged?: true; data?: Data };

export const keyOf = (project: string, { topic, path }: Resource<unknown>) => [project, topic, path] as const;

type Query = Record<string, string | number | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The calls of one attempt, or those outside any step that follow a position. */
export type CallsOf = { position: number } | { after: number };

export const runPath = (run: string) => `/runs/${encodeURIComponent(run)}`;
const ofRun = (run: string, path: string) => ({ topic: `run:${run}`, path: runPath(run) + path }) as const;

const ofProject = (project: string, name: string) =>
  ({ topic: "project", path: `/projects/${project}/${name}` }) as const;

const ofContext = (context: string, path: string, topic: Topic = "none") => ({
  topic,
  path: `/contexts/${encodeURIComponent(context)}${path}`,
});

export const resources = {
  overview: (): Resource<Overview> => ({ topic: "project", path: "/overview" }),
  credentials: (project: string, kind: CredentialSet): Resource<Page<Credential>> => ({
    topic: "project",
    path: { key: `/projects/${project}/keys`, own_key: "/keys", token: "/tokens" }[kind],
  }),
  runs: (query: { status?: string; q?: string; limit?: number }): Resource<Page<Run>> => ({
    topic: "project",
    path: withQuery("/runs", query),
    paged: true,
  }),
  agents: (query: { owner?: "me"; q: string }): Resource<AgentPage> => ({
    topic: "project",
    path: withQuery("/agents", query),
    paged: true,
  }),
  fleet: (query: { status?: string; is?: string; q?: string; key?: string }): Resource<Page<FleetRun>> => ({
    topic: "project",
    path: withQuery("/fleet", query),
    paged: true,
  }),
  queue: (filter: QueueFilter & { limit?: number }): Resource<QueuePage> => ({
    topic: "reviews",
    path: withQuery("/queue", filter),
    paged: true,
  }),
  reviewsById: (ids: string[]): Resource<Page<ReviewSummary>> => ({
    topic: "reviews",
    path: withQuery("/queue", { ids: ids.join(","), limit: ids.length }),
  }),
  card: (id: string): Resource<Card> => ({ topic: "reviews", path: `/reviews/${encodeURIComponent(id)}/card` }),
  comments: (id: string): Resource<Page<Comment>> => ({
    topic: "reviews",
    path: `/reviews/${encodeURIComponent(id)}/comments`,
  }),
  /** Reading it also tells the others that the card is open here, so it is read by the clock. */
  viewers: (id: string, here: boolean): Resource<Page<PersonRef>> => ({
    topic: "none",
    path: `/reviews/${encodeURIComponent(id)}/viewers?here=${here}`,
  }),
  away: (): Resource<Away> => ({ topic: "project", path: "/account/away" }),
  outline: (run: string): Resource<Outline> => ofRun(run, "/outline"),
  messages: (run: string): Resource<Page<Message>> => ofRun(run, "/messages?limit=50"),
  attemptRows: (run: string, positions: string): Resource<Page<StepLine>> => ofRun(run, `/attempts?at=${positions}`),
  attempt: (run: string, position: number): Resource<AttemptView> => ofRun(run, `/attempts/${position}`),
  stepEvidence: (run: string, { step_id, attempt }: { step_id: string; attempt: number }): Resource<Evidence> =>
    ofRun(run, `/steps/${encodeURIComponent(step_id)}/evidence?attempt=${attempt}`),
  runEvidence: (run: string): Resource<Evidence> => ofRun(run, "/evidence"),
  conversation: (run: string, where: { page: number } | { call: string }): Resource<ConversationPage> =>
    ofRun(run, withQuery("/conversation", where)),
  calls: (run: string, of: CallsOf, notable: boolean): Resource<Page<CallRow>> => ({
    ...ofRun(run, `/calls?${"position" in of ? `position=${of.position}` : `after=${of.after}`}&notable=${notable}`),
    paged: true,
  }),
  grants: (status: "active" | "ended"): Resource<Page<Grant>> => ({
    topic: "project",
    path: `/grants?status=${status}`,
    paged: true,
  }),
  /** Costly to count, so it is read again each minute and not with every live update. */
  insights: (days: number): Resource<Insights> => ({ topic: "none", path: `/insights?days=${days}` }),
  /** Starting or ending a pilot makes a new version of the policy, and so has the report read again. */
  pilot: (version?: number): Resource<PilotReport> => ({ topic: "none", path: withQuery("/pilot", { version }) }),
  spend: (days: number): Resource<Spend> => ({ topic: "none", path: `/spend?days=${days}` }),
  /** Results must not move under the selection, so live updates leave them alone. */
  search: (q: string): Resource<Page<SearchResult>> => ({
    topic: "none",
    path: withQuery("/search", { q, limit: 20 }),
    paged: true,
  }),
  tickets: (status: WorkStatus): Resource<Page<Ticket>> => ({
    topic: "project",
    path: `/tickets?status=${status}&limit=25`,
    paged: true,
  }),
  anyTicket: (): Resource<Page<Ticket>> => ({ topic: "project", path: "/tickets?limit=1" }),
  ticketSummary: (id: string): Resource<Ticket> => ({ topic: "project", path: `/tickets/${id}` }),
  /** Reading it asks GitHub, so it is read again only when the ticket has changed, and not with every live update. */
  ticket: (id: string, version: string): Resource<TicketView> => ({
    topic: "none",
    path: withQuery(`/tickets/${id}/view`, { version }),
  }),
  contexts: (): Resource<Page<Context>> => ({ topic: "project", path: "/contexts?limit=500" }),
  snapshots: (context: string): Resource<Page<SnapshotLine>> => ({
    ...ofContext(context, "/snapshots?limit=50", "project"),
    paged: true,
  }),
  instructions: (context: string): Resource<Page<Instruction>> => ({
    ...ofContext(context, "/instructions?limit=20", "project"),
    paged: true,
  }),
  snapshot: (context: string, id: string): Resource<Snapshot> =>
    ofContext(context, `/snapshots/${encodeURIComponent(id)}`),
  snapshotDiff: (context: string, to: string, from?: string): Resource<SnapshotDiff> =>
    ofContext(context, withQuery("/diff", { to, from })),
  summary: (context: string, snapshot: string, level: string): Resource<Summary> =>
    ofContext(context, withQuery("/summary", { snapshot, level })),
  account: (): Resource<Account> => ({ topic: "project", path: "/account" }),
  sessions: (): Resource<Page<Session>> => ({ topic: "project", path: "/account/sessions" }),
  members: (project: string): Resource<Page<Member>> => ofProject(project, "members"),
  groups: (project: string): Resource<GroupRoles> => ofProject(project, "groups"),
  teams: (project: string): Resource<Page<Team>> => ofProject(project, "teams"),
  channels: (project: string): Resource<Page<Channel>> => ofProject(project, "channels"),
  personalNotices: (project: string): Resource<PersonalNotices> => ofProject(project, "my-notifications"),
  deliveries: (project: string): Resource<Page<Delivery>> => ofProject(project, "deliveries"),
  slack: (): Resource<SlackStatus> => ({ topic: "none", path: "/slack" }),
  audit: (filter: Query): Resource<Page<AuditEvent>> => ({
    topic: "project",
    path: withQuery("/audit", filter),
    paged: true,
  }),
  auditKey: (): Resource<{ public_key: string }> => ({ topic: "project", path: "/audit/public-key" }),
  policy: (project: string): Resource<Policy> => ofProject(project, "policy"),
  policyVersions: (project: string): Resource<Page<PolicyVersion>> => ({
    ...ofProject(project, "policy/versions?limit=5"),
    paged: true,
  }),
  pastPolicy: (project: string, version: number): Resource<PastPolicy> =>
    ofProject(project, `policy/versions/${version}`),
  /** Only suggestions, which are not worth a read at every live update. */
  seenTools: (project: string): Resource<Page<SeenTool>> => ({ ...ofProject(project, "policy/tools"), topic: "none" }),
  ruleDraft: (review: string): Resource<RuleDraft> => ({
    topic: "none",
    path: `/reviews/${encodeURIComponent(review)}/rule`,
  }),
  call: (run: string, id: string): Resource<CallView> => ofRun(run, `/calls/${encodeURIComponent(id)}`),
};

export function apiUrl(project: string, path: string, query: Query = {}): string {
  return `/api/v1${path}${path.includes("?") ? "&" : "?"}${withQuery("", { ...query, project }).slice(1)}`;
}
