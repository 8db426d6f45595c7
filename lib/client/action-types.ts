import type { Account, PasswordInput } from "@/lib/contract/account";
import type { ErasureInput } from "@/lib/contract/audit";
import type { Channel } from "@/lib/contract/channels";
import type { AssignmentInput, AwayInput, CommentInput } from "@/lib/contract/collaboration";
import type { InstructionInput } from "@/lib/contract/contexts";
import type { DemoRemoved } from "@/lib/contract/demo";
import type { GroupRoles, Invitation, InviteInput, NewLinkInput } from "@/lib/contract/members";
import type { MessageInput } from "@/lib/contract/messages";
import type { NoticeChoice } from "@/lib/contract/personal-notices";
import type { Policy, PolicyPreview, Rule, Trial } from "@/lib/contract/policy";
import type { Brake, CredentialSet, Issued, LoginLink, Project, ProjectInput, Role } from "@/lib/contract/projects";
import type { DecisionInput, ReviewStatus } from "@/lib/contract/reviews";
import type { RunControl } from "@/lib/contract/runs";
import type { SlackLinkCode } from "@/lib/contract/slack";
import type { TeamInput } from "@/lib/contract/teams";
import type { Receipt } from "@/lib/contract/tickets";
import type { FieldError } from "./api";

export type ActionResult<Data> =
  { ok: true; data: Data } | { ok: false; code: string; detail: string; errors?: FieldError[] };

/** A decision whose edits are still JSON text, which no number is rounded in. */
export type Answer = Omit<DecisionInput, "edits"> & { edits_json?: string };

/** The arguments are JSON text, so that no number is rounded on the way. */
export type CallTrial = { tool: string; args_json: string; cwd?: string; agent?: string; rules: Rule[] };

export type Action<Args extends unknown[], Data = unknown> = (
  project: string,
  ...args: Args
) => Promise<ActionResult<Data>>;

/** The server actions, which the layout hands down so that components need not import from `app`. */
export type Actions = {
  signOut: Action<[]>;
  startDemo: Action<[], string>;
  removeDemo: Action<[], DemoRemoved>;
  decide: Action<[id: string, answer: Answer], ReviewStatus>;
  renew: Action<[id: string], string>;
  assign: Action<[id: string, input: AssignmentInput]>;
  comment: Action<[id: string, input: CommentInput]>;
  uncomment: Action<[id: string, commentId: string]>;
  saveAway: Action<[input: AwayInput]>;
  controlRun: Action<[run: string, control: RunControl, release?: boolean], number | undefined>;
  sendMessage: Action<[run: string, input: MessageInput]>;
  withdrawMessage: Action<[run: string, id: string]>;
  createTicket: Action<[spec: unknown], Receipt>;
  followTicket: Action<[url: string], string>;
  deleteTicket: Action<[id: string]>;
  writeHandoff: Action<[handoff: unknown]>;
  addInstruction: Action<[context: string, input: InstructionInput]>;
  moveInstruction: Action<[context: string, id: string, aheadOf: string]>;
  removeInstruction: Action<[context: string, id: string], { was_under_way: boolean }>;
  pruneSnapshots: Action<[context: string]>;
  deleteContext: Action<[context: string]>;
  revokeGrant: Action<[id: string]>;
  adoptGrant: Action<[id: string]>;
  setPilot: Action<[on: boolean]>;
  savePolicy: Action<[policy: Policy]>;
  restorePolicy: Action<[version: number, replaces: number]>;
  previewPolicy: Action<[policy: Policy], PolicyPreview>;
  tryCall: Action<[trial: CallTrial], Trial>;
  createProject: Action<[input: ProjectInput], Project>;
  setBrake: Action<[paused: boolean, keyId: string | null, release?: boolean], Brake>;
  erase: Action<[run: string, target: ErasureInput]>;
  setRole: Action<[person: string, role: Role | null]>;
  invite: Action<[input: InviteInput], Invitation>;
  reinvite: Action<[person: string, input: NewLinkInput], Invitation>;
  renameMember: Action<[person: string, name: string]>;
  restoreMember: Action<[person: string]>;
  renameSelf: Action<[name: string], Account>;
  endSession: Action<[id: string]>;
  endOtherSessions: Action<[]>;
  linkDevice: Action<[], LoginLink>;
  setPassword: Action<[input: PasswordInput]>;
  removePassword: Action<[current: string | undefined]>;
  saveGroups: Action<[input: GroupRoles]>;
  saveTeam: Action<[name: string, input: TeamInput]>;
  removeTeam: Action<[name: string]>;
  beginSlackLink: Action<[], SlackLinkCode>;
  confirmSlackLink: Action<[userId: string]>;
  unlinkSlack: Action<[]>;
  createChannel: Action<[input: unknown], Channel>;
  changeChannel: Action<[id: string, change: unknown], Channel>;
  removeChannel: Action<[id: string]>;
  testChannel: Action<[id: string], { sent: boolean; error: string | null }>;
  retryDelivery: Action<[id: string]>;
  chooseNotice: Action<[choice: NoticeChoice]>;
  addDevice: Action<[input: unknown], { id: string }>;
  keepDevice: Action<[id: string], boolean>;
  removeDevice: Action<[id: string]>;
  testDevice: Action<[id: string], { sent: boolean; error: string | null }>;
  createCredential: Action<[kind: CredentialSet, name: string], Issued>;
  rotateCredential: Action<[kind: CredentialSet, id: string], Issued>;
  forgetAgent: Action<[id: string]>;
  revokeCredential: Action<[kind: CredentialSet, id: string]>;
};
